package mqsh.cli.pipeline.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.foreign.AdminOutput;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.TextInput;
import org.jspecify.annotations.Nullable;

/**
 * Turns saved messages into one JSON object on each line. A dump passes unchanged. Other tools write an array, indented
 * objects or a table.
 */
final class MessageLines extends BulkInputStream {
    private static final int SNIFFED_BYTES = 100;

    private final InputStream raw;
    private @Nullable InputStream lines;
    private volatile boolean rewritten;
    private volatile boolean oneAnswer;
    private volatile byte @Nullable [] refused;

    MessageLines(InputStream raw) {
        this.raw = raw;
    }

    /** Whether the input was reformatted, so that line numbers count messages and not the input's lines. */
    boolean isRewritten() {
        return rewritten;
    }

    /** Whether the input is one answer of the management API, whose messages may all have left their queue already. */
    boolean isOneAnswer() {
        return oneAnswer;
    }

    /** The original bytes of a table that could not be parsed, or null. */
    byte @Nullable [] refused() {
        return refused;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (lines == null) {
            lines = open(TextInput.asUtf8(raw));
        }
        return lines.read(into, offset, length);
    }

    /** Tells the format from the first line alone, since a pipe's next line may not have been written yet. */
    private InputStream open(InputStream text) throws IOException {
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = text.read(); next >= 0; next = text.read()) {
            seen.write(next);
            line.write(next);
            if (next == '\n' && line.toString(UTF_8).isBlank() && seen.size() < Short.MAX_VALUE) {
                line.reset();
            } else if (next == '\n' || line.size() >= SNIFFED_BYTES) {
                break;
            }
        }
        InputStream all = new SequenceInputStream(new ByteArrayInputStream(seen.toByteArray()), text);
        String first = line.toString(UTF_8);
        if (first.matches("(?s)\"(queue|exchange)\":.*")) {
            // An earlier replay on the same pipe failed, and PipedApiAnswer consumed the opening brace.
            return new SequenceInputStream(new ByteArrayInputStream(new byte[] {'{'}), all);
        }
        boolean isArray = first.stripLeading().startsWith("[");
        boolean isTable = !isArray && !first.startsWith("{") && AdminOutput.begins(first);
        oneAnswer = isArray || isTable;
        rewritten = oneAnswer || first.strip().equals("{");
        return isTable ? table(all) : rewritten ? new JsonLines(all) : all;
    }

    private InputStream table(InputStream in) throws IOException {
        byte[] output = in.readNBytes(Input.MAX_BYTES + 1);
        try {
            if (output.length > Input.MAX_BYTES) {
                throw new UsageException(
                        "the table is longer than " + (Input.MAX_BYTES >> 20) + " MiB, which is the limit");
            }
            ByteArrayOutputStream rows = new ByteArrayOutputStream();
            AdminOutput.messages(output).forEach(message -> rows.writeBytes(lineOf(message)));
            return new ByteArrayInputStream(rows.toByteArray());
        } catch (RuntimeException | OutOfMemoryError e) {
            refused = output;
            throw new IOException(e.getMessage());
        }
    }

    static byte[] lineOf(JsonNode message) {
        return (JsonValues.write(message) + "\n").getBytes(UTF_8);
    }

    @Override
    public void close() throws IOException {
        raw.close();
    }
}
