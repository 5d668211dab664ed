package mqsh.server.amqp1;

import mqsh.amqp1.Draft;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.Payload;
import mqsh.amqp1.Section;
import mqsh.model.DeathMarks;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.apache.qpid.protonj2.types.UnsignedInteger;

/** Encodes a link's deliveries. Most are like the one before, so the bytes around the body are kept. */
final class DeliveryEncoder {
    private static final int KEPT_BYTES = 2048;

    private MessageProperties properties = MessageProperties.NONE;
    private String exchange = "";
    private String key = "";
    private int bodyBytes = -1;
    private byte[] head = new byte[0];
    private byte[] tail = new byte[0];

    @SuppressWarnings("ReferenceEquality") // A payload that shares the body has the same bytes around any other.
    Payload encode(Message message, boolean redelivered, int failures) {
        boolean fresh = !redelivered && failures == 0;
        byte[] body = message.body();
        if (fresh
                && body.length == bodyBytes
                && message.properties().equals(properties)
                && message.routingKey().equals(key)
                && message.exchange().equals(exchange)) {
            return new Payload(head, body, tail);
        }
        Payload payload = convert(message, redelivered, failures);
        if (fresh
                && payload.body() == body
                && payload.size() - body.length < KEPT_BYTES
                && !Mapping.ENCODED_BODY.equals(message.properties().text(Property.TYPE))) {
            properties = message.properties();
            exchange = message.exchange();
            key = message.routingKey();
            bodyBytes = body.length;
            head = payload.head();
            tail = payload.tail();
        }
        return payload;
    }

    private static Payload convert(Message message, boolean redelivered, int failures) {
        MessageProperties given = message.properties();
        return FromMqtt.adjust(new Draft(given, message.body(), Mapping.outlineOf(given), Mapping.BROKER), given)
                .set(Section.HEADER, Mapping.DURABLE, Encoded.of(given.persistent()))
                .set(Section.HEADER, Mapping.FIRST_ACQUIRER, Encoded.of(!redelivered && !DeathMarks.areOn(given)))
                .set(Section.HEADER, Mapping.DELIVERY_COUNT, Encoded.of(UnsignedInteger.valueOf(failures)))
                .annotate("x-exchange", Encoded.string(message.exchange()))
                .annotate("x-routing-key", Encoded.string(message.routingKey()))
                .payload();
    }
}
