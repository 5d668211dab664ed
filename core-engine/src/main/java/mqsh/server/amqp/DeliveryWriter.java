package mqsh.server.amqp;

import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Method;
import mqsh.model.FieldWriter;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.server.net.Outgoing;
import org.jspecify.annotations.Nullable;

/** Writes a channel's deliveries. Most are like the one before, so the parts that repeat are kept encoded. */
final class DeliveryWriter {
    /** A body of up to this size fits one frame on any connection, and is copied rather than shared. */
    private static final int SMALL_BODY_BYTES = 4000;

    private static final int SMALL_PROPERTIES_BYTES = 256;

    private final Outgoing outgoing;
    private final FrameWriter out;

    /** The method frame, up to its routing key. */
    private final FieldWriter methodStart = new FieldWriter();

    private @Nullable String consumerTag;
    private @Nullable String exchange;
    private int tagOffset;

    /** The header frame, and the body frame up to its payload. */
    private final FieldWriter contentStart = new FieldWriter();

    private MessageProperties properties = MessageProperties.NONE;
    private int bodyBytes;

    DeliveryWriter(Outgoing outgoing, FrameWriter out) {
        this.outgoing = outgoing;
        this.out = out;
    }

    void write(String consumer, long deliveryTag, boolean redelivered, Message message) {
        if (!consumer.equals(consumerTag) || !message.exchange().equals(exchange)) {
            encodeMethodStart(consumer, message.exchange());
        }
        FieldWriter buffer = outgoing.buffer();
        int start = buffer.size();
        buffer.bytes(methodStart.array(), 0, methodStart.size()).shortString(message.routingKey());
        BigEndian.putInt64(buffer.array(), start + tagOffset, deliveryTag);
        buffer.array()[start + tagOffset + Long.BYTES] = (byte) (redelivered ? 1 : 0);
        AmqpFrames.end(buffer, start + AmqpFrames.PREFIX_BYTES);

        byte[] body = message.body();
        if (body.length == 0
                || body.length > SMALL_BODY_BYTES
                || message.properties().encoded().length > SMALL_PROPERTIES_BYTES
                || out.mayAddSections(message)) {
            out.sendContent(message);
            return;
        }
        if (body.length != bodyBytes || !message.properties().equals(properties)) {
            encodeContentStart(message);
        }
        buffer.bytes(contentStart.array(), 0, contentStart.size()).bytes(body).octet(AmqpFrames.END);
    }

    private void encodeMethodStart(String consumer, String fromExchange) {
        consumerTag = consumer;
        exchange = fromExchange;
        methodStart.truncate(0);
        AmqpFrames.begin(methodStart, AmqpFrames.METHOD, out.channel);
        tagOffset = methodStart
                .uint32(Method.BASIC_DELIVER.ids())
                .shortString(consumer)
                .size();
        methodStart.int64(0).octet(0).shortString(fromExchange);
    }

    private void encodeContentStart(Message message) {
        properties = message.properties();
        bodyBytes = message.body().length;
        contentStart.truncate(0);
        AmqpFrames.writeUpToBody(contentStart, out.channel, message);
    }
}
