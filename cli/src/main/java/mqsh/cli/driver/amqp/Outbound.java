package mqsh.cli.driver.amqp;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;
import mqsh.amqp.AmqpFrames;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;

/** Collects a connection's outgoing frames, the client's own among them, so that one write carries many. */
final class Outbound {
    private static final int BATCH_BYTES = 64 * 1024;

    /** For a broker that sets no limit. */
    private static final int USUAL_FRAME_MAX = 128 * 1024;

    private final OutputStream socket;
    private final FieldWriter unsent = new FieldWriter();
    private final AtomicLong writes = new AtomicLong();

    Outbound(OutputStream socket) {
        this.socket = socket;
    }

    synchronized void frame(int type, int channel, byte[] payload) throws IOException {
        frame(type, channel, payload, 0, payload.length);
    }

    synchronized void publish(int channel, byte[] method, Message message, int frameMax) throws IOException {
        int payloadMax = (frameMax == 0 ? USUAL_FRAME_MAX : frameMax) - AmqpFrames.OVERHEAD_BYTES;
        int properties = message.properties().encoded().length;
        if (frameMax != 0 && AmqpFrames.PROPERTIES_OFFSET + properties > payloadMax) {
            throw new InvalidValueException("the headers take " + properties + " bytes, and the broker takes at most "
                    + (payloadMax - AmqpFrames.PROPERTIES_OFFSET));
        }
        frame(AmqpFrames.METHOD, channel, method, 0, method.length);
        AmqpFrames.writeHeader(unsent, channel, message);
        byte[] body = message.body();
        for (int from = 0; from < body.length; from += payloadMax) {
            frame(AmqpFrames.BODY, channel, body, from, Math.min(body.length, from + payloadMax));
        }
    }

    synchronized void push() throws IOException {
        try {
            socket.write(unsent.array(), 0, unsent.size());
        } finally {
            unsent.truncate(0);
        }
        writes.incrementAndGet();
    }

    /** Grows while writing makes headway. Any thread may ask. */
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
