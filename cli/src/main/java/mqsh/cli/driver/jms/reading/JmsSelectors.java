package mqsh.cli.driver.jms.reading;

import java.util.Collection;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mqsh.cli.driver.SelectorText;
import mqsh.cli.driver.jms.mapping.ToJms;
import org.jspecify.annotations.Nullable;

/** Builds and rewrites the selectors that are sent to a JMS broker. */
final class JmsSelectors {
    private static final String ID = "JMSMessageID";
    private static final String TEXT = "'(?:[^']++|'')*+'";

    /**
     * Matches a test of JMSMessageID, with groups for the negation, the operator and the operand. It also matches every
     * other string literal, so that text inside one is skipped.
     */
    private static final Pattern ID_TEST =
            Pattern.compile("(?<![\\w$.])" + ID + "\\s*+(?i:(NOT\\s++)?(=|<>|IN|LIKE)\\s*+("
                    + TEXT + "(?:\\s*+ESCAPE\\s*+" + TEXT + ")?|\\((?:" + TEXT + "|[\\s,])*+\\)))|(" + TEXT
                    + ")\\s*+(=|<>)\\s*+" + ID
                    + "(?![\\w$.])|" + TEXT);

    private JmsSelectors() {}

    /** mqsh shows a resent message with its earlier id, so each test of JMSMessageID is extended to that id too. */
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
        String carried = ToJms.CARRIED_ID;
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
