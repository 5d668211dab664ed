package mqsh.cli.support;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;

/**
 * A shell pattern over whole names: {@code *}, {@code ?}, {@code [a-z]}, {@code [!a]} and <code>{a,b}</code>, with a
 * backslash before what is meant literally. Dots and slashes are ordinary characters.
 */
public final class Glob implements Predicate<String> {
    private static final int MOST_ALTERNATIVES = 1_000;

    private final String text;
    private final List<Pattern> alternatives = new ArrayList<>();

    /** Throws {@link UsageException} if the pattern is empty or malformed. */
    public Glob(String text) {
        this.text = text;
        if (text.isEmpty()) {
            throw new UsageException("the pattern is empty. For every name, write '*'");
        }
        expand(text);
    }

    @Override
    public boolean test(String name) {
        for (Pattern alternative : alternatives) {
            if (alternative.matcher(name).matches()) {
                return true;
            }
        }
        return false;
    }

    /** What every match begins with. */
    public String prefix() {
        return text.split("[*?\\[{\\\\]", 2)[0];
    }

    /** For a pattern that matched nothing: how it is commonly misread, or else the empty string. */
    public String advice() {
        if (text.startsWith("^") || text.endsWith("$") || text.contains("|") || text.contains("#")) {
            return "A pattern is a glob, as in a shell: 'orders.*' or '*.{dlq,error}'";
        }
        return prefix().equals(text) ? "A pattern covers the whole name: try '*" + text + "*'" : "";
    }

    @Override
    public String toString() {
        return text;
    }

    /** Replaces the innermost braces by each of their choices in turn. */
    private void expand(String pattern) {
        int open = -1;
        List<Integer> ends = new ArrayList<>();
        for (int i = 0; i < pattern.length(); i++) {
            char c = pattern.charAt(i);
            if (c == '\\') {
                i++;
            } else if (c == '[') {
                i = endOfSet(pattern, i);
            } else if (c == '{') {
                open = i;
                ends.clear();
            } else if (c == ',') {
                ends.add(i);
            } else if (c == '}' && open >= 0) {
                ends.add(i);
                int start = open + 1;
                for (int end : ends) {
                    expand(pattern.substring(0, open) + pattern.substring(start, end) + pattern.substring(i + 1));
                    start = end + 1;
                }
                return;
            }
        }
        if (open >= 0) {
            throw malformed("a { without its }");
        }
        if (alternatives.size() == MOST_ALTERNATIVES) {
            throw new UsageException("the pattern has more than " + MOST_ALTERNATIVES + " alternatives");
        }
        alternatives.add(compile(pattern));
    }

    /**
     * The text between two stars matches at its first position, with no backtracking, so matching is O(name × pattern).
     */
    private Pattern compile(String pattern) {
        StringBuilder regex = new StringBuilder();
        StringBuilder piece = new StringBuilder();
        boolean afterStar = false;
        for (int i = 0; i < pattern.length(); i += Character.charCount(pattern.codePointAt(i))) {
            switch (pattern.charAt(i)) {
                case '*' -> {
                    regex.append(afterStar ? "(?>.*?" + piece + ")" : piece);
                    piece.setLength(0);
                    afterStar = true;
                }
                case '?' -> piece.append('.');
                case '[' -> {
                    int end = endOfSet(pattern, i);
                    piece.append(set(pattern.substring(i + 1, end)));
                    i = end;
                }
                case '\\' -> {
                    if (++i == pattern.length()) {
                        throw malformed("a \\ at its end");
                    }
                    piece.append(literal(pattern.codePointAt(i)));
                }
                default -> piece.append(literal(pattern.codePointAt(i)));
            }
        }
        try {
            return Pattern.compile(regex + (afterStar ? ".*" : "") + piece, Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw malformed("a range that runs backwards");
        }
    }

    private int endOfSet(String pattern, int open) {
        int end = pattern.indexOf(']', open + (isNegated(pattern.substring(open + 1)) ? 3 : 2));
        if (end < 0) {
            throw malformed("a [ without its ]");
        }
        return end;
    }

    private static boolean isNegated(String members) {
        return members.startsWith("!") || members.startsWith("^");
    }

    private static String set(String members) {
        StringBuilder set = new StringBuilder(isNegated(members) ? "[^" : "[");
        members.codePoints().skip(isNegated(members) ? 1 : 0).forEach(c -> set.append(c == '-' ? "-" : literal(c)));
        return set + "]";
    }

    private static String literal(int codePoint) {
        return "\\x{" + Integer.toHexString(codePoint) + "}";
    }

    private Failure malformed(String fault) {
        return new UsageException(
                "the pattern '" + text + "' has " + fault + ". Put \\ before what is meant literally");
    }
}
