package mqsh.cli.driver.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mqsh.amqp.AmqpFrames.BASIC_CLASS;
import static mqsh.amqp.AmqpFrames.PROPERTIES_OFFSET;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.WriteListener;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.SocketFrameHandler;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import mqsh.amqp.AmqpFrames;
import mqsh.model.FieldReader;
import mqsh.model.FieldWriter;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/**
 * Carries messages past the client, which would flush after each one and rewrite header types that Java lacks. Outgoing
 * frames are buffered until {@link #push}. Incoming messages go to their channel's {@link Receiver} with the property
 * bytes as they arrived; every other frame goes on to the client.
 */
final class ContentFrames extends SocketFrameHandler {
    private static final int PUBLISH = 40;
    private static final int RETURN = 50;
    private static final int DELIVER = 60;
    private static final int GET = 70;
    private static final int GET_OK = 71;
    private static final int GET_EMPTY = 72;
    private static final int ACK = 80;
    /** RabbitMQ 4 may send this much before a limit is agreed. */
    private static final int LEAST_FRAME_MAX = 8192;

    /** RabbitMQ cannot be configured to take more. */
    static final int MAX_BODY_BYTES = 512 * 1024 * 1024;

    /** Called on the connection's reading thread. */
    interface Receiver {
        /** A delivery, the answer to a get, or with tag 0 a returned message. */
        void message(Message message, long tag, boolean redelivered);

        default void getEmpty() {}

        /** No more messages are at hand, so whoever waits for them should be woken now. */
        default void caughtUp() {}
    }

    private final Socket plainSocket;
    private final Map<Integer, Receiver> receivers = new ConcurrentHashMap<>();
    private final Outbound outbound;
    private final DataInputStream inbound;
    private volatile int payloadMax = LEAST_FRAME_MAX;

    /** One is enough: a connection receives on one channel at a time. */
    private @Nullable Assembly assembly;

    /** @param plainSocket the same socket, or the one under TLS, whose closing never blocks */
    ContentFrames(Socket socket, Socket plainSocket) throws IOException {
        super(socket, null, AMQP.FRAME_MIN_SIZE);
        this.plainSocket = plainSocket;
        this.outbound = new Outbound(socket.getOutputStream());
        this.inbound = new DataInputStream(
                new Inbound(socket.getInputStream(), () -> receivers.values().forEach(Receiver::caughtUp)));
    }

    @Override
    public void setFrameMax(int frameMax) {
        payloadMax = frameMax == 0 ? MAX_BODY_BYTES : Math.max(LEAST_FRAME_MAX, frameMax);
    }

    void receive(int channel, Receiver receiver) {
        receivers.put(channel, receiver);
    }

    static byte[] publishMethod(String exchange, String key, boolean mandatory) {
        return basic(PUBLISH)
                .uint16(0)
                .shortString(exchange)
                .shortString(key)
                .octet(mandatory ? 1 : 0)
                .toBytes();
    }

    void publish(int channel, byte[] method, Message message, int frameMax) throws IOException {
        outbound.publish(channel, method, message, frameMax);
    }

    void get(int channel, String queue) throws IOException {
        outbound.frame(
                AmqpFrames.METHOD,
                channel,
                basic(GET).uint16(0).shortString(queue).octet(0).toBytes());
    }

    void acknowledge(int channel, long tag, boolean andEarlier) throws IOException {
        outbound.frame(
                AmqpFrames.METHOD,
                channel,
                basic(ACK).int64(tag).octet(andEarlier ? 1 : 0).toBytes());
    }

    void push() throws IOException {
        outbound.push();
    }

    /** See {@link Outbound#writes}. */
    long writes() {
        return outbound.writes();
    }

    @Override
    public void writeFrame(Frame frame) throws IOException {
        outbound.frame(frame.getType(), frame.getChannel(), frame.getPayload());
    }

    /** The client passes a listener only for its own publishing, which is not used. */
    @Override
    public void flush(@Nullable WriteListener listener) throws IOException {
        outbound.push();
    }

    /** Ends every blocked read and write at once. Any thread may call it. */
    void cut() {
        closeQuietly(plainSocket);
    }

    static void closeQuietly(Socket socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is being given up anyway.
        }
    }

    private static FieldWriter basic(int method) {
        return new FieldWriter().uint16(BASIC_CLASS).uint16(method);
    }

    /** For each whole message the client is given a heartbeat, so that it sees the broker is alive. */
    @Override
    public @Nullable Frame readFrame() throws IOException {
        while (true) {
            Frame frame = Frame.readFrom(inbound, () -> payloadMax);
            Receiver receiver = frame == null ? null : receivers.get(frame.getChannel());
            if (frame == null || receiver == null || !take(frame, receiver)) {
                return frame;
            }
            if (assembly == null) {
                return new Frame(AMQP.FRAME_HEARTBEAT, 0, frame.getPayload());
            }
        }
    }

    private boolean take(Frame frame, Receiver receiver) throws IOException {
        if (frame.getType() == AMQP.FRAME_METHOD) {
            return begin(new FieldReader(frame.getPayload()), receiver);
        }
        Assembly current = assembly;
        if (current != null && current.add(frame)) {
            assembly = null;
            receiver.message(
                    new Message(current.exchange, current.key, current.properties, current.body),
                    current.tag,
                    current.redelivered);
        }
        return current != null;
    }

    private boolean begin(FieldReader in, Receiver receiver) {
        int method = in.uint16() == BASIC_CLASS ? in.uint16() : 0;
        switch (method) {
            case DELIVER, GET_OK -> {
                if (method == DELIVER) {
                    in.bytes(in.octet());
                }
                assembly = new Assembly(in.int64(), in.octet() != 0, name(in), name(in));
            }
            case RETURN -> {
                in.uint16();
                in.bytes(in.octet());
                assembly = new Assembly(0, false, name(in), name(in));
            }
            case GET_EMPTY -> receiver.getEmpty();
            default -> {
                return false;
            }
        }
        return true;
    }

    /** RabbitMQ passes on a routing key that is not UTF-8, and such a message must still be readable. */
    private static String name(FieldReader in) {
        return new String(in.bytes(in.octet()), UTF_8);
    }

    private static final class Assembly {
        private static final byte[] NO_BODY = {};

        final long tag;
        final boolean redelivered;
        final String exchange;
        final String key;
        MessageProperties properties = MessageProperties.NONE;
        byte[] body = NO_BODY;
        private long size;
        private int filled;

        Assembly(long tag, boolean redelivered, String exchange, String key) {
            this.tag = tag;
            this.redelivered = redelivered;
            this.exchange = exchange;
            this.key = key;
        }

        /** Returns whether the message is now whole. */
        boolean add(Frame frame) throws IOException {
            byte[] payload = frame.getPayload();
            if (frame.getType() == AMQP.FRAME_HEADER) {
                size = ByteBuffer.wrap(payload).getLong(4);
                if (size < 0 || size > MAX_BODY_BYTES) {
                    throw new IOException("it announced a message of " + size + " bytes");
                }
                properties = MessageProperties.decodeLeniently(
                        Arrays.copyOfRange(payload, PROPERTIES_OFFSET, payload.length));
                return size == 0;
            }
            if (payload.length > size - filled) {
                throw new IOException("it sent a longer body than it announced");
            }
            if (payload.length == size) {
                body = payload;
                return true;
            }
            body = filled == 0 ? new byte[(int) size] : body;
            System.arraycopy(payload, 0, body, filled, payload.length);
            filled += payload.length;
            return filled == size;
        }
    }
}
