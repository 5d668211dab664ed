package mqsh.pattern;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A compiled pattern, searched for with bounded effort. It is immutable. */
public final class Pcre {
    public enum Search {
        FOUND,
        NOT_FOUND,
        /** The search took too long, or the answer depends on the broker's Erlang. */
        UNKNOWN
    }

    /** The pattern as each dialect that accepts it parses it, the newest dialect first. */
    private final List<PatternParser.Program> readings;

    private Pcre(List<PatternParser.Program> readings) {
        this.readings = readings;
    }

    /** Throws {@link PatternException} unless some RabbitMQ takes the pattern. */
    public static Pcre compile(String pattern) {
        List<PatternParser.Program> readings = new ArrayList<>();
        List<PatternException> refusals = new ArrayList<>();
        for (PcreDialect dialect : PcreDialect.values()) {
            try {
                readings.add(new PatternParser(bytesOf(pattern), dialect).parse());
            } catch (PatternException e) {
                if (!e.isInvalid()) {
                    throw e;
                }
                refusals.add(e);
            }
        }
        if (readings.isEmpty()) {
            throw refusals.get(0);
        }
        return new Pcre(readings);
    }

    /** Throws {@link PatternException} unless RabbitMQ on a current Erlang takes the pattern. */
    public static void requireCurrent(String pattern) {
        new PatternParser(bytesOf(pattern), PcreDialect.PCRE2).parse();
    }

    /** A pattern that matches just this text, inside brackets too. */
    public static String quote(String text) {
        return text.replaceAll("[\\\\^$.|?*+()\\[\\]{}-]", "\\\\$0");
    }

    /** Text that every matching name begins with; perhaps none. It knows only the plainest patterns, such as {@code ^orders-}. */
    public static String requiredPrefix(String pattern) {
        Matcher start = Pattern.compile("\\^((?:[\\w:/-]|\\\\[.-])++)([$.]|$)?").matcher(pattern);
        if (pattern.contains("|") || !start.lookingAt()) {
            return "";
        }
        String text = start.group(1).replace("\\", "");
        // What follows may make the last character optional.
        return start.group(2) == null ? text.substring(0, text.length() - 1) : text;
    }

    /** Each UTF-8 byte as one char. */
    public static String bytesOf(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    /**
     * Whether RabbitMQ on a current Erlang finds the pattern in the name. A search that takes too long is no match, as
     * it is there.
     */
    public boolean isFoundIn(String name) {
        return searchAsCurrent(name) == Search.FOUND;
    }

    /** {@link Search#UNKNOWN} only if the search took too long. */
    public Search searchAsCurrent(String name) {
        return MatchAttempt.search(readings.get(0), bytesOf(name));
    }

    /** The result on every RabbitMQ, or {@link Search#UNKNOWN} if the dialects disagree. */
    public Search search(String name) {
        Search current = searchAsCurrent(name);
        return readings.size() == 1 || MatchAttempt.search(readings.get(1), bytesOf(name)) == current
                ? current
                : Search.UNKNOWN;
    }

    /** Bytes that every matching name contains, in the form of {@link #bytesOf}; perhaps none. */
    public String requiredBytes() {
        String required = readings.get(0).required();
        return required.equals(readings.get(readings.size() - 1).required()) ? required : "";
    }
}
