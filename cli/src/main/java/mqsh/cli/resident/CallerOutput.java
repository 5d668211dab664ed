package mqsh.cli.resident;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import mqsh.cli.output.OutputTarget;
import org.jspecify.annotations.Nullable;

/**
 * A launcher's standard output or error. Pipes and append-only files are reopened and written directly. Anything else
 * is relayed to the launcher, since a reopened file has a separate position, and a terminal or a socket may not reopen.
 */
final class CallerOutput extends OutputStream implements OutputTarget.Borrowed {
    private static final int PIECE_BYTES = 128 * 1024;

    /** Bash writes a line at a time, and a long one in parts, so commands that share a file take turns. */
    private static final Lock[] TURNS =
            Stream.generate(ReentrantLock::new).limit(64).toArray(Lock[]::new);

    private final LauncherConnection launcher;
    private final int number;
    private final Descriptor target;
    private final @Nullable FileDescriptor descriptor;

    /** A channel, because closing one ends a write that is blocked. */
    private final @Nullable FileChannel channel;

    private final boolean direct;
    private volatile boolean closed;

    CallerOutput(LauncherConnection launcher, Caller caller, int number) throws IOException {
        this.launcher = launcher;
        this.number = number;
        this.target = caller.descriptor(number);
        Declined.unless(target.isWritable() && target.type() != Descriptor.Type.OTHER, "an unusual output");
        this.direct = switch (target.type()) {
            case PIPE, NULL -> true;
            case FILE -> target.onlyAppends();
            default -> false;
        };
        if (direct) {
            FileOutputStream stream = new FileOutputStream(target.path().toFile(), true);
            descriptor = stream.getFD();
            channel = stream.getChannel();
        } else if (target.type() == Descriptor.Type.FILE) {
            FileInputStream forSyncing = new FileInputStream(target.path().toFile());
            descriptor = forSyncing.getFD();
            channel = forSyncing.getChannel();
        } else {
            descriptor = null;
            channel = null;
        }
    }

    /** Whether the output is a socket, on which this process cannot detect that the reader has exited. */
    boolean hidesItsReader() {
        return target.type() == Descriptor.Type.SOCKET;
    }

    @Override
    public OutputTarget.Kind kind() {
        return switch (target.type()) {
            case PIPE -> OutputTarget.Kind.PIPE;
            case FILE -> OutputTarget.Kind.FILE;
            default -> OutputTarget.Kind.OTHER;
        };
    }

    @Override
    public @Nullable FileDescriptor descriptor() {
        return descriptor;
    }

    @Override
    public boolean ownerLeft() {
        try {
            launcher.ping();
            return false;
        } catch (IOException ended) {
            return true;
        }
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (closed) {
            throw new IOException("the command has ended");
        }
        if (direct && channel != null) {
            // A file gets one write, so that no other process's output is interleaved.
            int most = target.type() == Descriptor.Type.FILE ? length : PIECE_BYTES;
            for (int done = 0; done < length; ) {
                done += channel.write(ByteBuffer.wrap(bytes, offset + done, Math.min(most, length - done)));
            }
        } else if (target.type() == Descriptor.Type.FILE) {
            relayInTurn(bytes, offset, length);
        } else {
            launcher.write(number, bytes, offset, length);
        }
    }

    /** A launcher that was suspended in its turn holds up the others only for a moment. */
    private void relayInTurn(byte[] bytes, int offset, int length) throws IOException {
        Lock turn =
                TURNS[Math.floorMod(Files.getAttribute(target.path(), "fileKey").hashCode(), TURNS.length)];
        try {
            boolean taken = turn.tryLock(5, TimeUnit.SECONDS);
            try {
                launcher.write(number, bytes, offset, length);
            } finally {
                if (taken) {
                    turn.unlock();
                }
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    @Override
    public void close() throws IOException {
        closed = true;
        if (channel != null) {
            channel.close();
        }
    }
}
