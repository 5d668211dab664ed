package mqsh.server.amqp;

import static mqsh.amqp.AmqpFrames.PROPERTIES_OFFSET;

import java.util.Arrays;
import java.util.Objects;
import mqsh.amqp.AmqpFrame;
import mqsh.amqp.AmqpFrameDecoder;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Method;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.BrokerLimits;
import mqsh.broker.session.SessionPublisher;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.server.amqp1.SectionsOverAmqp091;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a publish from its method, header and body frames. A publisher mostly repeats its properties, so
 * bytes equal to the last message's are not decoded again, and the messages share the result.
 */
final class IncomingMessage {
    private static final byte[] EMPTY = new byte[0];

    private static final int MAX_REPEATED_PROPERTIES_BYTES = 256;

    private final AmqpFrameDecoder input;
    private final SessionPublisher publisher;
    private final BrokerLimits limits;
    private final boolean carriesSections;
    private int expectedType = AmqpFrames.METHOD;
    private final RecentPublishes recent = RecentPublishes.ofThisBroker();
    private @Nullable PublishMethod method;
    private MessageProperties properties = MessageProperties.NONE;
    private byte[] body = EMPTY;
    private int bodySize;
    private int received;
    private boolean headerRepeats;

    /** The header frame and the start of the body frame, if the last two messages had the same ones. Null otherwise. */
    private byte @Nullable [] repeated;

    IncomingMessage(AmqpFrameDecoder input, SessionPublisher publisher, BrokerLimits limits, boolean carriesSections) {
        this.input = input;
        this.publisher = publisher;
        this.limits = limits;
        this.carriesSections = carriesSections;
    }

    boolean isUnderWay() {
        return expectedType != AmqpFrames.METHOD;
    }

    long heldBytes() {
        return (long) properties.storedBytes() + body.length;
    }

    void begin(AmqpFrame frame) {
        PublishMethod to = recent.decode(frame);
        byte[] whole = repeated == null ? null : input.consumeAfter(repeated, bodySize);
        if (whole != null) {
            publisher.publish(new Message(to.exchange, to.routingKey, properties, whole), to.mandatory);
        } else {
            method = to;
            expectedType = AmqpFrames.HEADER;
        }
    }

    void proceed(AmqpFrame frame) {
        if (frame.type != AmqpFrames.METHOD && frame.type != AmqpFrames.HEADER && frame.type != AmqpFrames.BODY) {
            throw ReplyCode.FRAME_ERROR.because("frame of type " + frame.type + " on channel " + frame.channel);
        }
        if (frame.type != expectedType) {
            throw ReplyCode.UNEXPECTED_FRAME.because(
                    "expected " + describe(expectedType) + ", got " + describe(frame.type) + " instead");
        }
        if (frame.type == AmqpFrames.HEADER) {
            readHeader(frame);
        } else {
            readBody(frame);
        }
        if (received == bodySize) {
            PublishMethod to = Objects.requireNonNull(method);
            Message message = new Message(to.exchange, to.routingKey, properties, body);
            expectedType = AmqpFrames.METHOD;
            body = EMPTY;
            if (headerRepeats && repeated == null && frame.type == AmqpFrames.BODY && frame.size == bodySize) {
                FieldWriter frames = new FieldWriter();
                AmqpFrames.writeUpToBody(frames, frame.channel, message);
                repeated = frames.toBytes();
            }
            publisher.publish(
                    properties.hasProtocolFields() ? SectionsOverAmqp091.published(message) : message, to.mandatory);
        }
    }

    private void readHeader(AmqpFrame frame) {
        if (frame.size < PROPERTIES_OFFSET) {
            throw new InvalidValueException("a content header is cut short");
        }
        if (BigEndian.int32(frame.bytes, frame.start) >>> 16 != Method.BASIC_CLASS) {
            throw ReplyCode.UNEXPECTED_FRAME.because("expected content header for class 60, got one for another class");
        }
        long size = BigEndian.int64(frame.bytes, frame.start + 4);
        limits.checkMessageSize(size);
        boolean sameProperties =
                !properties.hasProtocolFields() && frame.equalsFrom(PROPERTIES_OFFSET, properties.encoded());
        headerRepeats = sameProperties && size == bodySize && frame.size <= MAX_REPEATED_PROPERTIES_BYTES;
        repeated = headerRepeats ? repeated : null;
        if (!sameProperties) {
            byte[] bytes = frame.copyFrom(PROPERTIES_OFFSET);
            properties = carriesSections ? MessageProperties.decodeStored(bytes) : MessageProperties.decode(bytes);
        }
        bodySize = (int) size;
        received = 0;
        expectedType = AmqpFrames.BODY;
    }

    /** The array grows with the bytes that arrive, so a header that overstates the size costs no memory. */
    private void readBody(AmqpFrame frame) {
        int total = received + frame.size;
        if (total > bodySize) {
            throw ReplyCode.FRAME_ERROR.because(
                    "the body is longer than the " + bodySize + " bytes that its header gave");
        }
        if (received == 0) {
            body = frame.copyFrom(0);
        } else {
            if (total > body.length) {
                body = Arrays.copyOf(body, (int) Math.min(bodySize, 4L * total));
            }
            System.arraycopy(frame.bytes, frame.start, body, received, frame.size);
        }
        received = total;
    }

    private static String describe(int frameType) {
        return frameType == AmqpFrames.METHOD
                ? "method frame"
                : frameType == AmqpFrames.HEADER ? "content header" : "content body";
    }
}
