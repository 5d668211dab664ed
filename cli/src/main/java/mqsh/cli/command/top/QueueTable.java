package mqsh.cli.command.top;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Output;
import mqsh.cli.output.Style;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/**
 * The page that lists the queues. It keeps the sort order, the filter and the cursor, which stays on its queue as rows
 * move.
 */
final class QueueTable implements TopView {
    private static final String FIGURES = " %9s %7s %5s %7s %7s %7s  ";
    private static final String FEWER_FIGURES = " %9s %7s %5s  ";
    private static final int SHORTEST_NAME = 12;
    private static final int SHORTEST_TREND = 8;

    private final QueueWatch watch;
    private final Output out;
    private SortKey order;
    private boolean reversed;
    private String filter;
    private boolean typing;
    private QueueRow.@Nullable Id cursor;
    private int place;
    private int first;
    private int page = 1;

    QueueTable(QueueWatch watch, SortKey order, String filter, Output out) {
        this.watch = watch;
        this.order = order;
        this.filter = filter;
        this.out = out;
    }

    /** Whether letters go into the filter. */
    boolean isTyping() {
        return typing;
    }

    boolean isFiltered() {
        return !filter.isEmpty();
    }

    List<QueueRow> rows() {
        String wanted = filter.toLowerCase(Locale.ROOT);
        List<QueueRow> rows = new ArrayList<>(watch.rows(order));
        rows.removeIf(row -> !row.id().toString().toLowerCase(Locale.ROOT).contains(wanted));
        if (reversed) {
            Collections.reverse(rows);
        }
        return rows;
    }

    /** The queue that the cursor was on when the page was last laid out. */
    QueueRow.@Nullable Id chosen() {
        return cursor;
    }

    void press(KeyPress key) {
        if (key.kind() == KeyPress.Kind.ESCAPE) {
            typing = false;
            filter = "";
        } else if (typing) {
            type(key);
        } else if (key.is("/")) {
            typing = true;
        } else if (key.is("s") || key.is("r")) {
            reversed = key.is("r") && !reversed;
            order = key.is("s") ? order.next() : order;
            moveTo(0);
        } else if (key.movement(page) != 0) {
            moveTo(place + key.movement(page));
        }
    }

    private void type(KeyPress key) {
        if (key.kind() == KeyPress.Kind.TEXT) {
            filter += key.text();
        } else if (key.kind() == KeyPress.Kind.BACKSPACE && !filter.isEmpty()) {
            filter = filter.substring(0, filter.offsetByCodePoints(filter.length(), -1));
        }
        typing = key.kind() != KeyPress.Kind.ENTER;
        moveTo(
                key.kind() == KeyPress.Kind.TEXT || key.kind() == KeyPress.Kind.BACKSPACE
                        ? 0
                        : place + key.movement(page));
    }

    private void moveTo(int wanted) {
        List<QueueRow> rows = rows();
        place = Math.max(0, Math.min(wanted, rows.size() - 1));
        cursor = rows.isEmpty() ? null : rows.get(place).id();
    }

    @Override
    public List<String> lines(int height, int columns) {
        List<QueueRow> rows = rows();
        int found =
                cursor == null ? -1 : rows.stream().map(QueueRow::id).toList().indexOf(cursor);
        moveTo(found < 0 ? place : found);
        page = Math.max(1, height - 2);
        first = Math.max(0, Math.min(Math.min(Math.max(first, place - page + 1), place), rows.size() - page));
        List<QueueRow> visible = rows.subList(first, Math.min(rows.size(), first + page));

        String figures = columns >= 72 ? FIGURES : FEWER_FIGURES;
        String headings = figures.formatted("MESSAGES", "UNACKED", "CONS", "IN/S", "OUT/S", "NET/S");
        int free = columns - 2 - headings.length();
        int longest = visible.stream()
                .mapToInt(row -> TerminalText.width(nameOf(row)))
                .max()
                .orElse(0);
        int nameWidth = Math.max(SHORTEST_NAME, Math.min(longest, free - SHORTEST_TREND));

        List<String> lines = new ArrayList<>();
        String range = rows.size() > page ? "; showing " + (first + 1) + "-" + (first + visible.size()) : "";
        lines.add(TerminalText.cut(totals(rows) + range, columns));
        lines.add(out.styled(
                Style.BOLD,
                TerminalText.cut("  " + TerminalText.fit("QUEUE", nameWidth) + headings + "DEPTH", columns)));
        for (QueueRow row : visible) {
            boolean chosen = row.id().equals(cursor);
            String text = TerminalText.cut(
                    (chosen ? "> " : "  ")
                            + TerminalText.fit(nameOf(row), nameWidth)
                            + figures.formatted(
                                            TerminalText.count(row.messages()),
                                            TerminalText.count(row.unacknowledged()),
                                            TerminalText.count(row.consumers()),
                                            TerminalText.rate(row.in()),
                                            TerminalText.rate(row.out()),
                                            TerminalText.rate(row.growth()))
                                    .stripTrailing(),
                    columns);
            String trend = TerminalText.sparkline(row.depths(), Math.max(0, columns - TerminalText.width(text) - 2));
            lines.add((chosen || row.isStuck() ? out.styled(row.isStuck() ? Style.YELLOW : Style.BOLD, text) : text)
                    + (trend.isEmpty() ? "" : "  " + out.styled(Style.CYAN, trend)));
        }
        return lines;
    }

    private static String nameOf(QueueRow row) {
        return Escapes.line(row.id().toString());
    }

    private String totals(List<QueueRow> rows) {
        return Words.count(rows.size(), "queue")
                + (filter.isEmpty() ? "" : " with '" + Escapes.line(filter) + "'") + ", "
                + Words.messages(rows.stream()
                        .mapToLong(row -> QueueRow.orZero(row.messages()))
                        .sum()) + ", "
                + Words.count(
                        rows.stream()
                                .mapToLong(row -> QueueRow.orZero(row.consumers()))
                                .sum(),
                        "consumer");
    }

    @Override
    public String help() {
        return typing
                ? "/" + filter + "█  Enter keep  Esc clear"
                : "q quit  ↑↓ move  Enter open  p peek  / filter  s sort (by " + order.label() + ")  r reverse";
    }
}
