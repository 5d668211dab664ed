package mqsh.cli.command.top;

import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Output;
import mqsh.cli.output.Style;
import mqsh.cli.support.Words;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** Lays one sample out to fill the screen, and keeps the order and the scroll position. */
final class TopView {
    private static final String BARS = "▁▂▃▄▅▆▇█";
    private static final String FIGURES = " %9s %7s %5s %7s %7s %7s  ";
    private static final int FIGURES_WIDTH = 50;
    private static final int LINES_AROUND = 4;
    private static final int SHORTEST_NAME = 12;
    private static final int SHORTEST_TREND = 8;

    private final String broker;
    private final Output out;
    private Order order;
    private int first;
    private int page = 1;

    TopView(String broker, Order order, Output out) {
        this.broker = broker;
        this.order = order;
        this.out = out;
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

    void press(String keys) {
        // An arrow or a page key sends ESC [ and then A, B, 5 or 6.
        for (int i = 0; i < keys.length(); i++) {
            switch (keys.charAt(i)) {
                case 's' -> order = order.next();
                case 'j', 'B' -> first++;
                case 'k', 'A' -> first--;
                case ' ', '6' -> first += page;
                case 'b', '5' -> first -= page;
                default -> {}
            }
        }
    }

    /** @param problem why the figures are old, or empty */
    List<String> lines(QueueWatch watch, String problem, Screen.Size size) {
        List<QueueRow> rows = watch.rows(order);
        page = Math.max(1, size.rows() - LINES_AROUND);
        first = Math.max(0, Math.min(first, rows.size() - page));
        List<QueueRow> visible = rows.subList(first, Math.min(rows.size(), first + page));
        int longest = visible.stream()
                .mapToInt(row -> width(Escapes.line(row.name())))
                .max()
                .orElse(0);
        int nameWidth = Math.max(SHORTEST_NAME, Math.min(longest, size.columns() - FIGURES_WIDTH - SHORTEST_TREND));
        int trendWidth = Math.max(0, size.columns() - FIGURES_WIDTH - nameWidth);
        List<String> lines = new ArrayList<>();
        LocalTime now = LocalTime.now(ZoneId.systemDefault());
        lines.add(out.styled(Style.BOLD, String.format(Locale.ROOT, "%tT  %s", now, broker)));
        lines.add(
                problem.isEmpty()
                        ? totals(rows)
                        : out.styled(Style.RED, "Not current: " + Words.withoutPasswords(problem)));
        lines.add(out.styled(
                Style.BOLD,
                fit("QUEUE", nameWidth) + FIGURES.formatted("MESSAGES", "UNACKED", "CONS", "IN/S", "OUT/S", "NET/S")
                        + "DEPTH"));
        for (QueueRow row : visible) {
            String name = fit(Escapes.line(row.name()), nameWidth);
            boolean stuck = row.messages() > 0 && row.consumers() == 0;
            lines.add((stuck ? out.styled(Style.YELLOW, name) : name)
                    + FIGURES.formatted(
                            row.messages(),
                            row.unacknowledged() == null ? "-" : row.unacknowledged(),
                            row.consumers(),
                            rate(row.in()),
                            rate(row.out()),
                            rate(row.growth()))
                    + out.styled(Style.CYAN, sparkline(row.depths(), trendWidth)));
        }
        while (lines.size() < size.rows() - 1) {
            lines.add("");
        }
        String range =
                rows.size() > page ? "  ↑↓ " + (first + 1) + "-" + (first + visible.size()) + " of " + rows.size() : "";
        lines.add(out.styled(Style.DIM, "q quit  s sort (by " + order.label() + ")" + range));
        return lines;
    }

    private static String totals(List<QueueRow> rows) {
        return Words.count(rows.size(), "queue") + ", "
                + Words.messages(rows.stream().mapToLong(QueueRow::messages).sum()) + ", "
                + Words.count(rows.stream().mapToLong(QueueRow::consumers).sum(), "consumer");
    }

    private static String rate(@Nullable Double rate) {
        return rate == null ? "-" : String.format(Locale.ROOT, Math.abs(rate) < 100 ? "%.1f" : "%.0f", rate);
    }

    private static String fit(String text, int columns) {
        String cut = width(text) <= columns ? text : new AttributedString(text).columnSubSequence(0, columns - 1) + "…";
        return cut + " ".repeat(Math.max(0, columns - width(cut)));
    }

    private static int width(String text) {
        return new AttributedString(text).columnLength();
    }
}
