package mqsh.cli.command.top;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Output;
import mqsh.cli.output.Style;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Stty;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** The full-screen session: it samples, reads the keys, and draws whichever page they lead to. */
final class TopScreen {
    private static final Duration KEY_POLL = Duration.ofMillis(30);

    private final Invocation invocation;
    private final QueueWatch watch;
    private final QueueTable table;
    private final Supplier<List<JsonNode>> listing;
    private final Duration interval;
    private @Nullable QueueDetails details;
    private boolean peekedFromTable;
    private @Nullable BackgroundFetch<List<JsonNode>> sampling;
    private Deadline due;

    /** Why the figures are old, or empty. */
    private String problem = "";

    TopScreen(
            Invocation invocation,
            QueueWatch watch,
            QueueTable table,
            Supplier<List<JsonNode>> listing,
            Duration interval) {
        this.invocation = invocation;
        this.watch = watch;
        this.table = table;
        this.listing = listing;
        this.interval = interval;
        this.due = Deadline.after(interval);
    }

    void run() {
        try (Screen screen = new Screen(invocation)) {
            screen.draw(this::lines);
            while (invocation.cancellation().sleep(KEY_POLL)) {
                List<KeyPress> keys = KeyPress.parse(screen.keys());
                if (!keys.stream().allMatch(this::press)) {
                    return;
                }
                boolean sampled = sample();
                boolean answered = details != null && details.collect();
                if (screen.wasResized() || sampled || answered || !keys.isEmpty()) {
                    screen.draw(this::lines);
                }
            }
        } finally {
            closeDetails();
        }
    }

    /** Returns false to quit. */
    private boolean press(KeyPress key) {
        QueueDetails open = details;
        if (table.isTyping()) {
            table.press(key);
        } else if (key.is("q") || (key.kind() == KeyPress.Kind.ESCAPE && open == null && !table.isFiltered())) {
            return false;
        } else if (open == null) {
            pressInTable(key);
        } else if (key.is("p")) {
            open.peek();
        } else if (key.kind() == KeyPress.Kind.ESCAPE
                || key.kind() == KeyPress.Kind.LEFT
                || key.kind() == KeyPress.Kind.BACKSPACE) {
            if (!open.leavePeek() || peekedFromTable) {
                closeDetails();
            }
        } else {
            open.page().press(key);
        }
        return true;
    }

    private void pressInTable(KeyPress key) {
        QueueRow.Id chosen = table.chosen();
        if (chosen == null
                || !(key.is("p") || key.kind() == KeyPress.Kind.ENTER || key.kind() == KeyPress.Kind.RIGHT)) {
            table.press(key);
            return;
        }
        details = new QueueDetails(watch, new QueueReports(invocation, chosen));
        peekedFromTable = key.is("p");
        if (peekedFromTable) {
            details.peek();
        } else {
            details.refresh();
        }
    }

    private void closeDetails() {
        if (details != null) {
            details.close();
            details = null;
        }
    }

    /**
     * Starts or collects a sample, and returns whether the screen must be redrawn. While the broker is down, the view
     * stays open and says why its figures are old.
     */
    private boolean sample() {
        if (sampling == null && due.passed()) {
            sampling = new BackgroundFetch<>(listing);
            due = Deadline.after(interval.plusSeconds(5));
            if (details != null) {
                details.refresh();
            }
        }
        if (sampling == null) {
            return false;
        }
        if (!sampling.isDone()) {
            boolean late = due.passed() && problem.isEmpty();
            problem = late ? "the broker is slow to answer" : problem;
            return late;
        }
        try {
            watch.sample(sampling.get(), System.nanoTime());
            problem = "";
        } catch (RefusedException refusal) {
            throw refusal;
        } catch (Failure failure) {
            problem = failure.getMessage();
        }
        sampling = null;
        due = Deadline.after(interval);
        return true;
    }

    private List<String> lines(Stty.Size size) {
        Output out = invocation.out();
        TopView page = details == null ? table : details.page();
        List<String> lines = new ArrayList<>();
        String heading = String.format(
                Locale.ROOT,
                "%tT  %s",
                LocalTime.now(ZoneId.systemDefault()),
                invocation.broker().name());
        lines.add(out.styled(Style.BOLD, TerminalText.cut(Escapes.line(heading), size.columns())));
        if (!problem.isEmpty()) {
            lines.add(out.styled(
                    Style.RED,
                    TerminalText.cut(Escapes.line("Not current: " + Words.withoutPasswords(problem)), size.columns())));
        }
        lines.addAll(page.lines(size.rows() - lines.size() - 1, size.columns()));
        while (lines.size() < size.rows() - 1) {
            lines.add("");
        }
        lines.add(out.styled(Style.DIM, TerminalText.cut(Escapes.line(page.help()), size.columns())));
        return lines;
    }
}
