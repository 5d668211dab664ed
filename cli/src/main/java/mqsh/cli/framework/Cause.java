package mqsh.cli.framework;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Why a message failed.
 *
 * @param reason the broker's word, such as {@code expired}, or the type of an exception
 * @param detail the first line of the exception's message; empty if there is none
 */
public record Cause(String reason, String detail) {
    static final Cause UNKNOWN = new Cause("unknown", "");

    /** The detail is shown in a table, and some exception messages are whole documents. */
    private static final int MAX_DETAIL = 500;

    /**
     * An exception's qualified name, before a colon or alone. For some exceptions .NET adds an error code after the
     * name.
     */
    private static final Pattern THROWN = Pattern.compile(
            "(?:^|: )((?:[\\p{L}_][\\w$]*+\\.){1,30}\\p{Lu}[\\w$+`]*+)(?:\\[[^ ]*])?(?: \\([^)]*\\))?(?:: |$)");

    static Cause of(@Nullable String reason, @Nullable String detail) {
        return new Cause(
                reason == null || reason.isBlank() ? UNKNOWN.reason : reason,
                firstLine(requireNonNullElse(detail, ""), 0));
    }

    /** The innermost exception of a Java stack trace. */
    static Cause ofJava(String trace) {
        String mark = "\nCaused by: ";
        int last = trace.lastIndexOf(mark);
        return ofLine(firstLine(trace, last < 0 ? 0 : last + mark.length()));
    }

    /** The innermost exception of a .NET stack trace, which names all its exceptions before the first frame. */
    static Cause ofDotNet(String trace) {
        String mark = " ---> ";
        int frame = trace.indexOf("\n   at ");
        int last = trace.lastIndexOf(mark, frame < 0 ? trace.length() : frame);
        return ofLine(firstLine(trace, last < 0 ? 0 : last + mark.length()));
    }

    private static Cause ofLine(String line) {
        Matcher thrown = THROWN.matcher(line);
        return thrown.find() ? of(thrown.group(1), line.substring(thrown.end())) : of(null, line);
    }

    private static String firstLine(String text, int from) {
        String start = text.substring(from, Math.min(text.length(), from + MAX_DETAIL));
        return start.strip().lines().findFirst().orElse("");
    }

    /** Whether the detail contains the text, in any case. A star stands for any text. */
    public boolean says(String text) {
        String whole = detail.toLowerCase(Locale.ROOT);
        int from = 0;
        for (String part : text.toLowerCase(Locale.ROOT).split("\\*", -1)) {
            int at = whole.indexOf(part, from);
            if (at < 0) {
                return false;
            }
            from = at + part.length();
        }
        return true;
    }

    /** Whether the name is the reason, or the last part of an exception's type. */
    public boolean isCalled(String name) {
        int start = reason.length() - name.length();
        return reason.regionMatches(true, start, name, 0, name.length())
                && (start == 0 || ".$+".indexOf(reason.charAt(start - 1)) >= 0);
    }
}
