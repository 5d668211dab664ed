package mqsh.server.amqp;

import static mqsh.model.AmqpFrames.PROPERTIES_OFFSET;

import java.util.Arrays;
import mqsh.broker.Limits;
import mqsh.broker.Outbox;
import mqsh.broker.ReplyCode;
import mqsh.model.AmqpFrames;
import mqsh.model.FieldReader;
import mqsh.model.Message;
import mqsh.model.MessageProperties;

/**
 * Gathers a publish from its method, header and body frames. A publisher mostly repeats its address and properties, so
 * bytes equal to the last message's are not decoded again, and the messages share the result.
 */
final class IncomingMessage {
    private static final byte[] EMPTY = new byte[0];

    private final Outbox outbox;
    private final Limits limits;
    private int expectedType = AmqpFrames.METHOD;
    private byte[] methodFrame = EMPTY;
    private String exchange = "";
    private String routingKey = "";
    private boolean mandatory;
    private MessageProperties properties = MessageProperties.NONE;
    private byte[] body = EMPTY;
    private int bodySize;
    private int received;

    IncomingMessage(Outbox outbox, Limits limits) {
        this.outbox = outbox;
        this.limits = limits;
    }

    boolean isUnderWay() {
        return expectedType != AmqpFrames.METHOD;
    }

    long heldBytes() {
        return (long) methodFrame.length + properties.encoded().length + body.length;
    }

    void begin(Frame frame) {
        if (!frame.equalsFrom(0, methodFrame)) {
            FieldReader in = frame.arguments();
            in.uint16();
            String named = in.shortString();
            exchange = named.equals(exchange) ? exchange : named;
            routingKey = in.shortString();
            Flags flags = Flags.read(in);
            if (flags.at(1)) {
                throw ReplyCode.NOT_IMPLEMENTED.because("immediate=true");
            }
            mandatory = flags.at(0);
            methodFrame = frame.copyFrom(0);
        }
        expectedType = AmqpFrames.HEADER;
    }

    void proceed(Frame frame) {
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
            Message message = new Message(exchange, routingKey, properties, body);
            expectedType = AmqpFrames.METHOD;
            body = EMPTY;
            outbox.publish(message, mandatory);
        }
    }

    private void readHeader(Frame frame) {
        FieldReader in = frame.readerFrom(0);
        if (in.uint16() != Method.BASIC_CLASS) {
            throw ReplyCode.UNEXPECTED_FRAME.because("expected content header for class 60, got one for another class");
        }
        in.uint16();
        long size = in.int64();
        limits.checkMessageSize(size);
        if (!frame.equalsFrom(PROPERTIES_OFFSET, properties.encoded())) {
            properties = MessageProperties.decode(frame.copyFrom(PROPERTIES_OFFSET));
        }
        bodySize = (int) size;
        received = 0;
        expectedType = AmqpFrames.BODY;
    }

    /** The array grows with what really arrives, so a false size costs nothing. */
    private void readBody(Frame frame) {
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
