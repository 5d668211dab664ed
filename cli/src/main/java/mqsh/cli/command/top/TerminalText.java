package mqsh.cli.command.top;

import java.util.List;
import java.util.Locale;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** Fits text and figures into a terminal's columns. Some characters take two columns. */
final class TerminalText {
    private static final String BARS = "▁▂▃▄▅▆▇█";

    private TerminalText() {}

    static int width(String text) {
        return new AttributedString(text).columnLength();
    }

    static String cut(String text, int columns) {
        return width(text) <= columns
                ? text
                : new AttributedString(text).columnSubSequence(0, Math.max(0, columns - 1)) + "…";
    }

    static String fit(String text, int columns) {
        String cut = cut(text, columns);
        return cut + " ".repeat(Math.max(0, columns - width(cut)));
    }

    /** At least one line. */
    static List<String> wrap(String text, int columns) {
        return text.isEmpty()
                ? List.of("")
                : new AttributedString(text)
                        .columnSplitLength(Math.max(2, columns)).stream()
                                .map(AttributedString::toString)
                                .toList();
    }

    static String count(@Nullable Long count) {
        return count == null ? "-" : count.toString();
    }

    static String rate(@Nullable Double rate) {
        return rate == null ? "-" : String.format(Locale.ROOT, Math.abs(rate) < 100 ? "%.1f" : "%.0f", rate);
    }

    /** Scaled from zero to the highest depth in view. */
    static String sparkline(List<Long> depths, int width) {
        List<Long> shown = depths.subList(Math.max(0, depths.size() - width), depths.size());
        double highest =
                Math.max(1, shown.stream().mapToLong(Long::longValue).max().orElse(0));
        StringBuilder line = new StringBuilder();
        shown.forEach(depth ->
                line.append(BARS.charAt((int) Math.ceil(Math.max(0, depth) / highest * (BARS.length() - 1)))));
        return line.toString();
    }
}
