package mqsh.cli.shell;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import mqsh.cli.error.UsageException;
import mqsh.model.Utf8;

/**
 * Collects the output of a {@code $(...)}. A message is acknowledged only after a flush, so flushing fails for output
 * that a variable cannot hold, and the message stays in its queue.
 */
final class CapturedOutput extends OutputStream {
    private static final int MAX_BYTES = 16 << 20;

    private final ByteArrayOutputStream unflushed = new ByteArrayOutputStream();
    private final StringBuilder text = new StringBuilder();
    private long bytes;

    @Override
    public void write(int one) {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] data, int offset, int length) {
        bytes += length;
        requireRoom();
        unflushed.write(data, offset, length);
    }

    @Override
    public synchronized void flush() {
        requireRoom();
        String more = Utf8.decodeOrNull(unflushed.toByteArray());
        if (more == null || more.indexOf('\0') >= 0) {
            throw new UsageException("$(...) holds only text, and this is binary. To get it in Base64, add -o json");
        }
        text.append(more);
        unflushed.reset();
    }

    private void requireRoom() {
        if (bytes > MAX_BYTES) {
            throw new UsageException(
                    "$(...) holds at most " + (MAX_BYTES >> 20) + " MiB. For more, use dump QUEUE FILE");
        }
    }

    boolean isEmpty() {
        return text.isEmpty();
    }

    /** Without its last newline. */
    synchronized String value() {
        boolean ended = !text.isEmpty() && text.charAt(text.length() - 1) == '\n';
        return text.substring(0, text.length() - (ended ? 1 : 0));
    }
}
