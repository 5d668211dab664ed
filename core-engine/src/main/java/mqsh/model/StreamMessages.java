package mqsh.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What becomes of a message in a stream. RabbitMQ stores it as AMQP 1.0, which has no place for some of its parts. */
public final class StreamMessages {
    /** The header that gives each delivery's offset. */
    public static final String OFFSET = "x-stream-offset";

    /** RabbitMQ overwrites these headers with the message's exchange and routing keys. */
    private static final Set<String> OVERWRITTEN = Set.of("x-exchange", "x-routing-key", "x-cc");

    private StreamMessages() {}

    /** Names the parts of a message that a stream drops. BCC is not listed, because every queue drops it. */
    public static List<String> lostParts(MessageProperties properties) {
        if (!properties.has(Property.HEADERS) && !properties.has(Property.CLUSTER_ID)) {
            return List.of();
        }
        List<String> parts = new ArrayList<>();
        if (properties.has(Property.CLUSTER_ID)) {
            parts.add("the property cluster_id");
        }
        for (Map.Entry<String, FieldValue> header :
                properties.headers().entries().entrySet()) {
            if (isLost(header) && !header.getKey().equals(Envelope.BCC)) {
                parts.add("the header '" + header.getKey() + "'");
            }
        }
        return parts;
    }

    /** The message as the readers of a stream get it. */
    public static Message asKept(Message message, long offset) {
        MessageProperties properties = message.properties().without(Property.CLUSTER_ID);
        // RabbitMQ gives a message of AMQP 0-9-1 a delivery mode as it converts it, but leaves one of AMQP 1.0 as it
        // is.
        if (!properties.has(Property.DELIVERY_MODE) && !properties.hasProtocolFields()) {
            properties = properties.withPersistent(false);
        }
        FieldTable headers = properties.headers();
        if (headers.entries().entrySet().stream().anyMatch(StreamMessages::isLost)) {
            FieldTable.Builder kept = headers.toBuilder();
            headers.entries().entrySet().stream()
                    .filter(StreamMessages::isLost)
                    .forEach(header -> kept.put(header.getKey(), (FieldValue) null));
            properties = properties.with(Property.HEADERS, kept.build());
        }
        return message.withProperties(properties.withHeader(OFFSET, FieldValue.of(offset)));
    }

    private static boolean isLost(Map.Entry<String, FieldValue> header) {
        String name = header.getKey();
        boolean nested = header.getValue() instanceof FieldTable || header.getValue() instanceof FieldValue.Array;
        return name.startsWith("x-") ? OVERWRITTEN.contains(name) : nested && !name.equals(Envelope.CC);
    }
}
