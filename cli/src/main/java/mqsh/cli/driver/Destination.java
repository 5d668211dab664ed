package mqsh.cli.driver;

import mqsh.cli.error.UsageException;

/** Where a message goes, or where one is read. Its {@code toString} is for sentences: {@code queue 'orders'}. */
public sealed interface Destination {
    /** The bare name: of the queue, topic or exchange, or the whole path. */
    String name();

    record Queue(String name) implements Destination {
        @Override
        public String toString() {
            return "queue '" + name + "'";
        }
    }

    record Topic(String name) implements Destination {
        @Override
        public String toString() {
            return "topic '" + name + "'";
        }
    }

    /**
     * An AMQP exchange.
     *
     * @param key a routing key when sending, a binding pattern when reading
     */
    record Exchange(String name, String key) implements Destination {
        @Override
        public String toString() {
            return "exchange '" + name + "'" + (key.isEmpty() ? "" : " with key '" + key + "'");
        }
    }

    /** Any other name that begins with a slash. STOMP takes it as it is; to other brokers it is a queue's name. */
    record Path(String name) implements Destination {
        @Override
        public String toString() {
            return "'" + name + "'";
        }
    }

    static Destination parse(String text) {
        Destination parsed;
        if (text.startsWith("queue://")) {
            parsed = new Queue(text.substring("queue://".length()));
        } else if (text.startsWith("/queue/")) {
            parsed = new Queue(text.substring("/queue/".length()));
        } else if (text.startsWith("topic://")) {
            parsed = new Topic(text.substring("topic://".length()));
        } else if (text.startsWith("/topic/")) {
            parsed = new Topic(text.substring("/topic/".length()));
        } else {
            parsed = text.startsWith("/") ? new Path(text) : new Queue(text);
        }
        if (parsed.name().isEmpty()) {
            throw new UsageException(
                    "the destination '" + text + "' has no name. Write orders, queue://orders or topic://news");
        }
        return parsed;
    }

    /** Whether messages wait here for a reader. */
    default boolean holdsMessages() {
        return this instanceof Queue || this instanceof Path;
    }
}
