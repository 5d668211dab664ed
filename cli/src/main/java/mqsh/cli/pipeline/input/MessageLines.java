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
 * Saved messages, one on each line. A dump is that already, and passes unchanged. Other tools write an array, indented
 * objects or a table.
 */
final class MessageLines extends BulkInputStream {
    private static final int SNIFFED_BYTES = 100;

    private final InputStream raw;
    private @Nullable InputStream lines;
    private volatile boolean rewritten;
    private volatile boolean finite;
    private volatile byte @Nullable [] refused;

    MessageLines(InputStream raw) {
        this.raw = raw;
    }

    /** Whether its lines are not those of the input. */
    boolean isRewritten() {
        return rewritten;
    }

    /** Whether it is one answer of the management API, which its writer has taken as a whole. */
    boolean isOneAnswer() {
        return finite;
    }

    /** A table that could not be read, as it came. */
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

    /** It looks no further than the first line, since the next may not have been written yet. */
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
            // An earlier replay on the same pipe has failed, and UnreadAnswer took this byte.
            return new SequenceInputStream(new ByteArrayInputStream(new byte[] {'{'}), all);
        }
        boolean isArray = first.stripLeading().startsWith("[");
        boolean isTable = !isArray && !first.startsWith("{") && AdminOutput.begins(first);
        finite = isArray || isTable;
        rewritten = finite || first.strip().equals("{");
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
