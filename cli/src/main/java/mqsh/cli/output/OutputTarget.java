package mqsh.cli.output;

import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The file, pipe or other stream that output goes to. Its kind decides when a message is safe: in a file once it is
 * synced, in a pipe once it has been read, and anywhere else once it has been written.
 */
public final class OutputTarget extends OutputStream {
    public enum Kind {
        FILE,
        PIPE,
        OTHER
    }

    /** A stream that writes through to another without buffering. The other stream decides when a message is safe. */
    public interface Tee {
        OutputStream original();
    }

    /** The standard output of another process, for which the resident process runs a command. */
    public interface Borrowed {
        Kind kind();

        /** A descriptor of the same pipe or file. */
        @Nullable
        FileDescriptor descriptor();

        /**
         * Returns whether that process has ended. It blocks while the process is suspended, so that Ctrl-Z pauses the
         * command.
         */
        boolean ownerLeft();
    }

    private static final int TYPE_BITS = 0xF000;
    private static final int FIFO = 0x1000;
    private static final int REGULAR = 0x8000;

    /** A pipe holds 64 KiB, so writing this many bytes cannot block while at most half as many are unread. */
    private static final int PIECE_BYTES = 32 * 1024;

    /** How often to check whether the reader of a pipe has closed it. */
    public static final Duration READER_CHECK = Duration.ofMillis(10);

    private static final long SPIN_NANOS = 200_000;

    private final OutputStream stream;
    private final @Nullable FileDescriptor descriptor;
    private final String path;
    private @Nullable Kind kind;
    private @Nullable FileInputStream pipe;
    private @Nullable Runnable whileFull;
    private boolean abandoned;
    private long written;

    /** The {@code stream} writes to {@code descriptor}, which is open on {@code path}. */
    OutputTarget(OutputStream stream, @Nullable FileDescriptor descriptor, String path) {
        this.stream = stream;
        this.descriptor = descriptor;
        this.path = path;
    }

    static OutputTarget ofConsole(OutputStream out) {
        if (out instanceof Tee tee) {
            OutputTarget original = ofConsole(tee.original());
            OutputTarget target = new OutputTarget(out, original.descriptor, original.path);
            target.kind = original.kind;
            return target;
        }
        if (out instanceof Borrowed borrowed) {
            OutputTarget target = new OutputTarget(out, borrowed.descriptor(), "");
            target.kind = borrowed.kind();
            return target;
        }
        try {
            boolean standard =
                    out instanceof FileOutputStream file && file.getFD().equals(FileDescriptor.out);
            return new OutputTarget(out, standard ? FileDescriptor.out : null, "/dev/fd/1");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Kind kind() {
        if (kind == null) {
            kind = descriptor == null ? Kind.OTHER : kindOf(Path.of(path));
        }
        return kind;
    }

    public static Kind kindOf(Path path) {
        try {
            int type = (int) Files.getAttribute(path, "unix:mode") & TYPE_BITS;
            return type == FIFO ? Kind.PIPE : type == REGULAR ? Kind.FILE : Kind.OTHER;
        } catch (IOException | UnsupportedOperationException e) {
            return Files.isRegularFile(path) ? Kind.FILE : Kind.OTHER;
        }
    }

    /**
     * Makes a write to a full pipe run this action repeatedly instead of blocking. If the action throws, no more is
     * written.
     */
    public void whileFull(Runnable action) {
        whileFull = action;
    }

    /**
     * How many of the written bytes the pipe's reader has read. If others write to the same pipe, the result is too
     * low, never too high.
     */
    public long consumed() {
        return written - unread();
    }

    private int unread() {
        try {
            pipe = pipe == null ? new FileInputStream(requireNonNull(descriptor)) : pipe;
            return pipe.available();
        } catch (IOException e) {
            throw Output.unwritable(e);
        }
    }

    /** Returns whether the reader of a pipe got as far as {@code position} in that time. */
    public boolean awaitConsumed(long position, Duration wait) {
        long start = System.nanoTime();
        while (consumed() < position) {
            long waited = System.nanoTime() - start;
            if (waited >= wait.toNanos()) {
                return false;
            }
            if (waited < SPIN_NANOS) {
                handOverCore();
            } else {
                LockSupport.parkNanos(Math.min(waited / 4, 5_000_000));
            }
        }
        return true;
    }

    /**
     * Yields instead of sleeping, because a quick reader needs only microseconds, which is less than the shortest
     * sleep.
     */
    @SuppressWarnings("ThreadPriorityCheck")
    private static void handOverCore() {
        Thread.yield();
    }

    /**
     * Whether the process that this output was borrowed from has ended. No more messages may be acknowledged for it
     * then.
     */
    public boolean ownerLeft() {
        return stream instanceof Borrowed borrowed && borrowed.ownerLeft();
    }

    public boolean readerLeft() {
        return ownerLeft() || (descriptor != null && PipeProbe.readerLeft(descriptor));
    }

    public void sync() {
        try {
            requireNonNull(descriptor).sync();
        } catch (IOException e) {
            throw Output.unwritable(e);
        }
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (abandoned) {
            throw new IOException("an earlier write failed");
        }
        abandoned = true;
        Runnable waiting = whileFull;
        for (int done = 0, piece; done < length; done += piece) {
            piece = waiting == null ? length : Math.min(PIECE_BYTES, length - done);
            while (waiting != null && !awaitConsumed(written - PIECE_BYTES / 2, READER_CHECK) && !readerLeft()) {
                waiting.run();
            }
            stream.write(bytes, offset + done, piece);
            written += piece;
        }
        abandoned = false;
    }

    @Override
    public void flush() throws IOException {
        stream.flush();
    }
}
