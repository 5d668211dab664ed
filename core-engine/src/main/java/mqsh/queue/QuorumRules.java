package mqsh.queue;

import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.store.Entry;

/** What a quorum queue does to messages that a classic one does not, as of RabbitMQ 4.3. */
final class QuorumRules {
    private static final int DEFAULT_PRIORITY = 4;
    private static final int MAX_PRIORITY = 31;

    private QuorumRules() {}

    static int priority(MessageProperties properties) {
        return properties.has(Property.PRIORITY) ? Math.min(properties.priority(), MAX_PRIORITY) : DEFAULT_PRIORITY;
    }

    static Message withCounts(Message message, Entry entry) {
        return message.withProperties(message.properties()
                .withHeader("x-acquired-count", FieldValue.of(entry.deliveries()))
                .withHeader("x-delivery-count", entry.failures() == 0 ? null : FieldValue.of(entry.failures())));
    }
}
