package mqsh.server.amqp1;

import java.util.Objects;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.amqp1.OutgoingSections;
import mqsh.amqp1.Payload;
import mqsh.amqp1.SectionFields;
import mqsh.model.DeathMarks;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a link's deliveries. It reuses the previous one's bytes where the properties, or the header and annotations,
 * are the same.
 */
final class DeliveryEncoder {
    private static final int KEPT_BYTES = 2048;

    private String exchange = "";
    private String key = "";

    /**
     * The cache of the previous message that was not a redelivery: its properties, its body's size, and the bytes
     * around the body.
     */
    private @Nullable MessageProperties properties;

    private int bodyBytes;
    private byte[] head = new byte[0];
    private byte[] tail = new byte[0];

    /** The sections of the previous AMQP 1.0 message, and the header and annotations that were encoded for it. */
    private @Nullable MessageOutline outline;

    private byte[] front = new byte[0];

    @SuppressWarnings("ReferenceEquality") // A payload that shares the body has the same bytes around any other.
    Payload encode(Message message, boolean redelivered, int failures) {
        MessageProperties given = message.properties();
        byte[] body = message.body();
        if (redelivered || failures > 0 || given.storedBytes() > KEPT_BYTES) {
            return sections(message, KeptSections.of(given), redelivered, failures)
                    .payload();
        }
        if (!message.routingKey().equals(key) || !message.exchange().equals(exchange)) {
            exchange = message.exchange();
            key = message.routingKey();
            properties = null;
            outline = null;
        }
        if (body.length == bodyBytes && Objects.equals(given, properties)) {
            return new Payload(head, body, tail);
        }
        Payload payload = firstDelivery(message);
        boolean repeatable = payload.body() == body && !Mapping.ENCODED_BODY.equals(given.text(Property.TYPE));
        if (repeatable) {
            properties = given;
            bodyBytes = body.length;
            head = payload.head();
            tail = payload.tail();
        }
        return payload;
    }

    private Payload firstDelivery(Message message) {
        KeptSections kept = KeptSections.of(message.properties());
        if (kept == null || !kept.areCurrent()) {
            return sections(message, kept, false, 0).payload();
        }
        if (outline == null || !kept.outline().hasSameFront(outline)) {
            outline = kept.outline();
            front = sections(message, kept, false, 0).front().toBytes();
        }
        return kept.outline().behind(front, message.body());
    }

    private static OutgoingSections sections(
            Message message, @Nullable KeptSections kept, boolean redelivered, int failures) {
        MessageProperties given = message.properties();
        return FromMqtt.adjust(
                        new OutgoingSections(
                                given, message.body(), kept == null ? null : kept.outline(), Mapping.BROKER),
                        given)
                .set(MessageSection.HEADER, Mapping.DURABLE, Encoded.of(given.persistent()))
                .set(
                        MessageSection.HEADER,
                        Mapping.FIRST_ACQUIRER,
                        Encoded.of(!redelivered && !DeathMarks.areOn(given)))
                .set(MessageSection.HEADER, Mapping.DELIVERY_COUNT, Encoded.of(UnsignedInteger.valueOf(failures)))
                .annotate(SectionFields.EXCHANGE, Encoded.string(message.exchange()))
                .annotate(SectionFields.ROUTING_KEY, Encoded.string(message.routingKey()));
    }
}
