package mqsh.cli.driver.stomp;

import java.util.Map;
import java.util.stream.Stream;
import mqsh.cli.driver.Destination;
import mqsh.cli.support.Failure;
import mqsh.stomp.Frame;
import mqsh.stomp.Paths;

/** The kinds of server. STOMP leaves destinations, prefetch and much else to each. */
enum Dialect {
    RABBITMQ,
    /** The embedded broker: RabbitMQ's destinations and Spring's, and receipts that say whether a message was routed. */
    MQSH,
    ACTIVEMQ,
    ARTEMIS,
    /** Spring's simple broker: no receipts, no acknowledgements, and nothing is kept. */
    SPRING,
    OTHER;

    static Dialect of(Frame connected, boolean webSocket) {
        String server = connected.header("server", "");
        if (server.isEmpty()) {
            // A broker names itself or the session. Spring's simple one does neither.
            return webSocket && connected.header("session") == null ? SPRING : OTHER;
        }
        return switch (server.split("/", 2)[0]) {
            case "RabbitMQ" -> RABBITMQ;
            case "mqsh" -> MQSH;
            case "ActiveMQ" -> ACTIVEMQ;
            default -> server.contains("Artemis") ? ARTEMIS : OTHER;
        };
    }

    boolean hasExchanges() {
        return this == RABBITMQ || this == MQSH;
    }

    boolean isJms() {
        return this == ACTIVEMQ || this == ARTEMIS;
    }

    /** The same place, as a queue or an exchange if the path is one's. */
    Destination understand(Destination given) {
        if (given instanceof Destination.Exchange exchange && exchange.name().isEmpty() && hasExchanges()) {
            return new Destination.Queue(exchange.key());
        }
        String path = given.name();
        if (given instanceof Destination.Path && hasExchanges() && path.startsWith(Paths.EXISTING_QUEUE)) {
            return new Destination.Queue(Paths.unescape(path.substring(Paths.EXISTING_QUEUE.length())));
        }
        if (given instanceof Destination.Path && hasExchanges() && path.startsWith(Paths.EXCHANGE)) {
            String[] parts = path.substring(Paths.EXCHANGE.length()).split("/", 2);
            return new Destination.Exchange(Paths.unescape(parts[0]), parts.length > 1 ? Paths.unescape(parts[1]) : "");
        }
        return given;
    }

    /** On RabbitMQ, the path of a queue does not create it. */
    String path(Destination destination) {
        String name = destination.name();
        if (destination instanceof Destination.Exchange exchange) {
            if (!hasExchanges()) {
                throw Failure.unsupported("this STOMP server has no exchanges. Name a queue, a topic://NAME or a path");
            }
            return Paths.of(name, exchange.key());
        }
        if (destination instanceof Destination.Path || this == ARTEMIS) {
            return name;
        }
        if (destination instanceof Destination.Topic) {
            return Paths.TOPIC + (this == RABBITMQ ? Paths.escape(name) : name);
        }
        return hasExchanges() ? Paths.EXISTING_QUEUE + Paths.escape(name) : Paths.QUEUE + name;
    }

    /** Artemis tells queues from topics by a header. */
    void addRoutingType(Map<String, String> headers, String name, Destination destination) {
        if (this == ARTEMIS && !(destination instanceof Destination.Path)) {
            headers.put(name, destination instanceof Destination.Queue ? "ANYCAST" : "MULTICAST");
        }
    }

    /** A path that no broker owns, such as {@code /app/greet}. */
    static boolean isApplicationPath(Destination destination) {
        return destination instanceof Destination.Path
                && Stream.of("/amq/", Paths.EXCHANGE, Paths.REPLY_QUEUE, Paths.TOPIC, "/temp-", "/remote-temp-")
                        .noneMatch(destination.name()::startsWith);
    }
}
