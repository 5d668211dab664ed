package mqsh.cli.command.top;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.output.Column;
import mqsh.cli.output.Escapes;
import mqsh.cli.support.Cancellation;
import org.jspecify.annotations.Nullable;

/** The details page of one queue, and the peek page that can be opened over it. */
final class QueueDetails implements AutoCloseable {
    private static final List<String> SETTINGS = List.of("type", "state", "policy", "arguments");

    private final QueueWatch watch;
    private final QueueReports reports;
    private final Cancellation leaving = new Cancellation();
    private final TextPage overview = new TextPage(this::describe, "q quit  Esc back  p peek");
    private List<String> consumersAndBindings = List.of("", "Asking the broker…");
    private @Nullable BackgroundFetch<List<String>> asking;
    private @Nullable BackgroundFetch<List<String>> peeking;
    private @Nullable TextPage peek;
    private List<String> peeked = List.of();

    QueueDetails(QueueWatch watch, QueueReports reports) {
        this.watch = watch;
        this.reports = reports;
    }

    TextPage page() {
        return peek == null ? overview : peek;
    }

    /** Called with each sample. It does not repeat a peek, because peeking marks messages as redelivered. */
    void refresh() {
        if (asking == null && peek == null) {
            asking = new BackgroundFetch<>(() -> reports.consumersAndBindings(leaving));
        }
    }

    void peek() {
        if (peeking == null) {
            peeking = new BackgroundFetch<>(() -> reports.peek(leaving));
        }
        peeked = List.of("Asking the broker…");
        peek = new TextPage(
                () -> Stream.concat(Stream.of("Peek at " + title(), ""), peeked.stream())
                        .toList(),
                "q quit  Esc back  p peek again");
    }

    /** Returns false if there was no peek to leave. */
    boolean leavePeek() {
        boolean shown = peek != null;
        peek = null;
        return shown;
    }

    /** Takes over the results of finished fetches, and returns whether there were any. */
    boolean collect() {
        boolean any = false;
        if (asking != null && asking.isDone()) {
            consumersAndBindings = asking.get();
            asking = null;
            any = true;
        }
        if (peeking != null && peeking.isDone()) {
            peeked = peeking.get();
            peeking = null;
            any = true;
        }
        return any;
    }

    private String title() {
        return "queue '" + Escapes.line(reports.queue().toString()) + "'";
    }

    private List<String> describe() {
        QueueRow row = watch.row(reports.queue());
        if (row == null) {
            return List.of("The " + title() + " is no longer listed.");
        }
        List<String> lines = new ArrayList<>(List.of("Q" + title().substring(1), ""));
        lines.add(field(
                "messages",
                TerminalText.count(row.messages()) + ", of which " + TerminalText.count(row.unacknowledged())
                        + " unacknowledged"));
        lines.add(field("consumers", TerminalText.count(row.consumers())));
        lines.add(field(
                "a second",
                TerminalText.rate(row.in()) + " in, " + TerminalText.rate(row.out()) + " out, "
                        + TerminalText.rate(row.growth()) + " net"));
        lines.add(field("depth", TerminalText.sparkline(row.depths(), QueueWatch.HISTORY)));
        for (String setting : SETTINGS) {
            String value = Column.of(setting, setting).text(watch.listed(reports.queue()));
            if (!value.isEmpty()) {
                lines.add(field(setting, value));
            }
        }
        lines.addAll(consumersAndBindings);
        return lines;
    }

    private static String field(String name, String value) {
        return "  " + TerminalText.fit(name, 11) + value;
    }

    /**
     * Waits for a running peek to requeue its messages. Cutting its connection would count as a failed delivery of
     * each.
     */
    @Override
    public void close() {
        leaving.cancel();
        if (peeking != null) {
            peeking.get();
        }
    }
}
