package mqsh.cli.driver.amqp.client;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Method;
import mqsh.model.FieldWriter;

/** Collects a connection's outgoing frames, so that one write carries many. Any thread may use it. */
final class FrameOutput {
    private static final int BATCH_BYTES = 64 * 1024;

    /** For a broker that sets no limit. */
    private static final int USUAL_FRAME_MAX = 128 * 1024;

    private final OutputStream socket;
    private final FieldWriter unsent = new FieldWriter();
    private final AtomicLong writes = new AtomicLong();

    FrameOutput(OutputStream socket) {
        this.socket = socket;
    }

    /** A method's payload, ready for its arguments. It has its own buffer, so an error leaves no partial frame. */
    static FieldWriter method(Method method) {
        return new FieldWriter().uint32(method.ids());
    }

    /** A normal {@code channel.close} or {@code connection.close}, with reply code 200. */
    static FieldWriter normalClose(Method close) {
        return method(close).uint16(200).shortString("OK").uint32(0);
    }

    synchronized void greet() throws IOException {
        unsent.bytes(AmqpFrames.protocolHeader());
        push();
    }

    synchronized void add(int channel, FieldWriter method) throws IOException {
        frame(AmqpFrames.METHOD, channel, method.array(), 0, method.size());
    }

    synchronized void send(int channel, FieldWriter method) throws IOException {
        add(channel, method);
        push();
    }

    synchronized void sendHeartbeat() throws IOException {
        AmqpFrames.end(unsent, AmqpFrames.begin(unsent, AmqpFrames.HEARTBEAT, 0));
        push();
    }

    synchronized void publish(int channel, byte[] method, byte[] properties, byte[] body, int frameMax)
            throws IOException {
        int payloadMax = (frameMax == 0 ? USUAL_FRAME_MAX : frameMax) - AmqpFrames.OVERHEAD_BYTES;
        frame(AmqpFrames.METHOD, channel, method, 0, method.length);
        AmqpFrames.writeHeader(unsent, channel, body.length, properties);
        for (int from = 0; from < body.length; from += payloadMax) {
            frame(AmqpFrames.BODY, channel, body, from, Math.min(body.length, from + payloadMax));
        }
    }

    synchronized void push() throws IOException {
        if (unsent.size() == 0) {
            return;
        }
        try {
            socket.write(unsent.array(), 0, unsent.size());
        } finally {
            unsent.truncate(0);
        }
        writes.incrementAndGet();
    }

    /** The number of writes so far, which shows whether writing is stuck. */
    long writes() {
        return writes.get();
    }

    private void frame(int type, int channel, byte[] payload, int from, int to) throws IOException {
        AmqpFrames.write(unsent, type, channel, payload, from, to);
        if (unsent.size() >= BATCH_BYTES) {
            push();
        }
    }
}
