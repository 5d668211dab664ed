package mqsh.cli.pipeline.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Console;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Environment;
import mqsh.cli.support.TextInput;
import org.jspecify.annotations.Nullable;

/** A file or standard input, read on a thread of its own so that a silent pipe holds up neither a flush nor Ctrl-C. */
public final class Input implements AutoCloseable {
    /** The largest body, and the longest line. */
    public static final int MAX_BYTES = 512 * 1024 * 1024;

    private static final int CHUNK_BYTES = 64 * 1024;
    private static final byte[] END = {};

    private final String name;
    private final long size;
    private final BlockingQueue<byte[]> chunks = new ArrayBlockingQueue<>(4);
    private volatile @Nullable IOException error;
    private volatile boolean closed;
    private boolean ended;

    private Input(String name, long size, InputStream stream, boolean text, boolean owned) {
        this.name = name;
        this.size = size;
        Daemons.start("mqsh-input", () -> read(stream, text, owned));
    }

    /**
     * Starts reading.
     *
     * @param file {@code -} for standard input
     * @param text whether to drop a byte order mark and convert UTF-16; never for bodies
     */
    public static Input open(String file, boolean text, Console console, Environment environment) {
        return open(file, text, console, environment, UnaryOperator.identity());
    }

    /** As the other {@code open}, with {@code layer} wrapped around the file's stream. */
    static Input open(
            String file, boolean text, Console console, Environment environment, UnaryOperator<InputStream> layer) {
        if (file.equals("-")) {
            return new Input(
                    "standard input",
                    0,
                    layer.apply(console.data("Name a file, or give the body as an argument")),
                    text,
                    false);
        }
        Path path = environment.resolve(Path.of(file));
        try {
            return new Input(file, Files.size(path), layer.apply(Files.newInputStream(path)), text, true);
        } catch (IOException e) {
            throw new UnreadableFileException(file, e);
        }
    }

    /** Starts reading a stream of bytes, and closes it at its end. */
    public static Input of(String name, InputStream stream) {
        return new Input(name, 0, stream, false, true);
    }

    public String name() {
        return name;
    }

    /** The size in bytes, or 0 if it is not known. */
    long size() {
        return size;
    }

    public boolean ended() {
        return ended;
    }

    /** The next chunk of bytes. Null if none came in time, or at the end. */
    byte @Nullable [] next(Duration wait) {
        try {
            byte[] chunk = ended ? END : chunks.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
            if (chunk == null || chunk.length > 0) {
                return chunk;
            }
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
        ended = true;
        IOException failed = error;
        if (failed != null) {
            throw new UnreadableFileException(name, failed);
        }
        return null;
    }

    public byte[] readAll(Cancellation cancellation) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        while (!ended) {
            cancellation.throwIfCancelled();
            all.writeBytes(requireNonNullElse(next(Cancellation.SLICE), END));
            if (Math.max(size, all.size()) > MAX_BYTES) {
                throw tooLarge(name);
            }
        }
        // Ctrl-C also kills the pipe's writer, so the bytes that were read may be incomplete.
        cancellation.throwIfCancelled();
        return all.toByteArray();
    }

    /** The first line without its line ending; empty if there is none. */
    public String firstLine(Cancellation cancellation) {
        return new String(readAll(cancellation), UTF_8).lines().findFirst().orElse("");
    }

    static Failure tooLarge(String what) {
        return new UsageException(what + " is longer than " + (MAX_BYTES >> 20)
                + " MiB, which is more than a broker takes in one message");
    }

    private void read(InputStream stream, boolean text, boolean owned) {
        try (InputStream toClose = owned ? stream : null) {
            InputStream in = text ? TextInput.asUtf8(stream) : stream;
            byte[] buffer = new byte[CHUNK_BYTES];
            for (int count = in.read(buffer); count >= 0 && !closed; count = in.read(buffer)) {
                if (count > 0) {
                    put(Arrays.copyOf(buffer, count));
                }
            }
        } catch (IOException e) {
            error = e;
        } catch (UncheckedIOException e) {
            error = e.getCause();
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            // The reading thread must still get END, or it would wait for ever.
            error = new IOException(e);
        }
        put(END);
    }

    private void put(byte[] chunk) {
        try {
            if (!closed) {
                chunks.put(chunk);
            }
        } catch (InterruptedException e) {
            closed = true;
        }
    }

    @Override
    public void close() {
        closed = true;
        chunks.clear();
    }
}
