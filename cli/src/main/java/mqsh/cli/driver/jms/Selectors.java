package mqsh.cli.driver.jms;

import java.util.Collection;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mqsh.cli.driver.SelectorText;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** JMS selectors, as users write them and as brokers get them. */
final class Selectors {
    private static final String ID = "JMSMessageID";
    private static final String TEXT = "'(?:[^']++|'')*+'";

    /** A test of the id, whose groups are the negation, the operator and the operand; or any other text, to pass over it. */
    private static final Pattern ID_TEST =
            Pattern.compile("(?<![\\w$.])" + ID + "\\s*+(?i:(NOT\\s++)?(=|<>|IN|LIKE)\\s*+("
                    + TEXT + "(?:\\s*+ESCAPE\\s*+" + TEXT + ")?|\\((?:" + TEXT + "|[\\s,])*+\\)))|(" + TEXT
                    + ")\\s*+(=|<>)\\s*+" + ID
                    + "(?![\\w$.])|" + TEXT);

    private Selectors() {}

    /** A message that mqsh has resent is shown with the id that it had before, so a test of the id tries both. */
    static String withCarriedId(String selector) {
        return ID_TEST.matcher(selector).replaceAll(test -> Matcher.quoteReplacement(rewritten(test)));
    }

    private static String rewritten(MatchResult test) {
        boolean reversed = test.group(4) != null;
        String operator = test.group(reversed ? 5 : 2);
        if (operator == null) {
            return test.group();
        }
        boolean unequal = operator.equals("<>");
        String holds = " " + (unequal ? "=" : operator) + " " + test.group(reversed ? 4 : 3);
        String carried = JmsValues.carrier(Property.MESSAGE_ID);
        String either = "(" + ID + holds + " OR (" + carried + " IS NOT NULL AND " + carried + holds + "))";
        return unequal || test.group(1) != null ? "(NOT " + either + ")" : either;
    }

    static String correlatedWithAny(Collection<String> ids, @Nullable String more) {
        String any = ids.stream()
                .map(id -> "JMSCorrelationID = " + SelectorText.literal(id))
                .collect(Collectors.joining(" OR "));
        return more == null ? any : "(" + any + ") AND (" + more + ")";
    }
}
