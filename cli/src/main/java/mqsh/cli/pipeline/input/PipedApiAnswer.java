package mqsh.cli.pipeline.input;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.List;
import mqsh.cli.error.Causes;
import mqsh.cli.output.Console;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Environment;
import mqsh.cli.support.RescueFile;

/**
 * Saves standard input when a replay fails before it has read any, if that input is an answer of the management API.
 * The API has already removed those messages from their queue. To tell the format, one byte is read. A piped dump
 * survives that, because its writer removes no message that was only partly read.
 */
public final class PipedApiAnswer {
    private static final Duration FIRST_BYTE = Duration.ofMillis(500);

    /** The first byte of a JSON array, and of a table that is drawn in ASCII or in UTF-8. */
    private static final List<Integer> BEGINNINGS = List.of((int) '[', (int) '+', 0xE2);

    private PipedApiAnswer() {}

    /** Returns a sentence that names the saved file, or an empty string if standard input holds no such answer. */
    public static String save(Console console, Environment environment, Cancellation cancellation) {
        if (console.inIsTerminal() || !console.inputIsData() || !DumpSource.isPiped(console)) {
            return "";
        }
        try {
            InputStream in = console.in();
            Deadline timeout = Deadline.after(FIRST_BYTE);
            while (in.available() == 0 && !timeout.passed()) {
                cancellation.sleepOrThrow(Cancellation.SLICE);
            }
            int first = in.available() > 1 ? in.read() : -1;
            if (!BEGINNINGS.contains(first)) {
                return "";
            }
            InputStream whole = new SequenceInputStream(new ByteArrayInputStream(new byte[] {(byte) first}), in);
            try (Input input = Input.of("standard input", whole)) {
                return "What was in the pipe is saved in "
                        + RescueFile.save(List.of(input.readAll(cancellation)), environment);
            }
        } catch (IOException e) {
            return "What is in the pipe cannot be saved: " + Causes.reason(e);
        }
    }
}
