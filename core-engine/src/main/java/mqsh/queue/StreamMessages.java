package mqsh.queue;

import java.util.Map;
import java.util.Set;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** What becomes of a message in a stream. RabbitMQ stores it as AMQP 1.0, which has no place for some of its parts. */
final class StreamMessages {
    /** RabbitMQ keeps the address under these names. */
    private static final Set<String> OVERWRITTEN = Set.of("x-exchange", "x-routing-key", "x-cc");

    private StreamMessages() {}

    static Message asKept(Message message, long offset) {
        MessageProperties properties = message.properties().without(Property.CLUSTER_ID);
        if (!properties.has(Property.DELIVERY_MODE)) {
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
        return message.withProperties(properties.withHeader(StreamReading.OFFSET, FieldValue.of(offset)));
    }

    private static boolean isLost(Map.Entry<String, FieldValue> header) {
        String name = header.getKey();
        boolean nested = header.getValue() instanceof FieldTable || header.getValue() instanceof FieldValue.Array;
        return name.startsWith("x-") ? OVERWRITTEN.contains(name) : nested && !name.equals(Envelope.CC);
    }
}
