package mqsh.cli.driver.amqp.client;

import static mqsh.amqp.AmqpFrames.PROPERTIES_OFFSET;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import mqsh.amqp.AmqpFrame;
import mqsh.amqp.AmqpFrames;
import mqsh.model.FieldReader;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/** An incoming message, from its method until its last body frame. */
final class PartialMessage {
    /** RabbitMQ cannot be configured to take more. */
    static final int MAX_BODY_BYTES = 512 * 1024 * 1024;

    private static final byte[] NO_BODY = {};

    final long tag;
    final boolean redelivered;
    private final String exchange;
    private final String key;
    private @Nullable MessageProperties properties;
    private byte[] body = NO_BODY;
    private int size;
    private int filled;

    /** @param route the method's arguments from the exchange on. RabbitMQ passes on a key that is not UTF-8 */
    PartialMessage(long tag, boolean redelivered, FieldReader route) {
        this.tag = tag;
        this.redelivered = redelivered;
        this.exchange = route.lenientShortString();
        this.key = route.lenientShortString();
    }

    /** Returns the message once it is whole. */
    @Nullable
    Message add(AmqpFrame frame) throws ProtocolException {
        if (frame.type != (properties == null ? AmqpFrames.HEADER : AmqpFrames.BODY)) {
            throw new ProtocolException("it sent the frames of a message out of order");
        }
        if (properties == null) {
            properties = header(frame);
        } else {
            append(frame);
        }
        return filled == size ? new Message(exchange, key, properties, body) : null;
    }

    private MessageProperties header(AmqpFrame frame) throws ProtocolException {
        if (frame.size < PROPERTIES_OFFSET) {
            throw new ProtocolException("a message's header is cut short");
        }
        // The size follows the class id and the weight.
        long announced = ByteBuffer.wrap(frame.bytes).getLong(frame.start + 4);
        if (announced < 0 || announced > MAX_BODY_BYTES) {
            throw new ProtocolException("it announced a message of " + Long.toUnsignedString(announced) + " bytes");
        }
        size = (int) announced;
        return MessageProperties.decodeLeniently(frame.copyFrom(PROPERTIES_OFFSET));
    }

    private void append(AmqpFrame frame) throws ProtocolException {
        if (frame.size > size - filled) {
            throw new ProtocolException("it sent a longer body than it announced");
        }
        if (frame.size == size) {
            body = frame.copyFrom(0);
        } else {
            body = body.length == 0 ? new byte[size] : body;
            System.arraycopy(frame.bytes, frame.start, body, filled, frame.size);
        }
        filled += frame.size;
    }
}
