package mqsh.cli.driver.amqp.client;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import mqsh.amqp.AmqpFrame;
import mqsh.amqp.AmqpFrameDecoder;
import org.jspecify.annotations.Nullable;

/** A connection's incoming frames, for one thread at a time. */
final class FrameInput {
    private static final int READ_BYTES = 64 * 1024;

    private final InputStream socket;
    private final AmqpFrameDecoder decoder = new AmqpFrameDecoder();
    private final byte[] buffer = new byte[READ_BYTES];

    FrameInput(InputStream socket) {
        this.socket = socket;
    }

    /** The next frame if all of it is at hand. It is valid until the next call of either method. */
    @Nullable
    AmqpFrame poll(int maxBytes) {
        AmqpFrame frame = decoder.peek(maxBytes);
        if (frame != null) {
            decoder.consume();
        }
        return frame;
    }

    /** Waits for more bytes. */
    void fill() throws IOException {
        int count = socket.read(buffer);
        if (count < 0) {
            throw new EOFException("it hung up");
        }
        decoder.append(ByteBuffer.wrap(buffer, 0, count));
    }

    /** Whether the broker has answered the greeting with its own, as one does that speaks another version. */
    boolean isGreeting() {
        return decoder.startsWithProtocolName();
    }
}
