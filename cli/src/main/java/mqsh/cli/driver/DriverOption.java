package mqsh.cli.driver;

/**
 * The options that only some kinds of broker understand. Each appears on every command that works in its {@link Scope},
 * and reaches the driver in {@link DriverOptions}. A new one takes a line here and a mention in {@link Driver#options}.
 */
public enum DriverOption {
    OFFSET(
            Scope.READ,
            "--offset",
            "OFFSET",
            "Where to start in a RabbitMQ stream: first (default), last, next, a number, an age such as 2h, or an ISO time."),
    CONNECT_HEADER(
            Scope.CONNECT,
            "--connect-header",
            "NAME=VALUE",
            "Add a header, such as a token, to STOMP's CONNECT frame."),
    HTTP_HEADER(
            Scope.CONNECT,
            "--http-header",
            "NAME=VALUE",
            "Add a header, such as a token, to the HTTP requests of a WebSocket, a servlet or RabbitMQ's API."),
    SUBSCRIBE_HEADER(Scope.SUBSCRIBE, "--header", "NAME=VALUE", "STOMP: add a header to the SUBSCRIBE frame."),
    AT_MOST_ONCE(Scope.READ, "--at-most-once", "", "Read a queue over Ajax or REST, which can lose messages."),
    LOSSY(
            Scope.READ,
            "--lossy",
            "",
            "Move or dump messages even if this protocol loses parts of them, such as headers or their types."),
    SELECTOR(Scope.READ, "--selector", "SQL", "Let the broker pick the messages, by a JMS selector."),
    DURABLE(Scope.READ, "--durable", "NAME", "JMS, MQTT: read a topic through this durable subscription."),
    CLIENT_ID(
            Scope.READ,
            "--client-id",
            "ID",
            "JMS, MQTT: the owner of the durable subscription, where several have its name."),
    SCHEDULED(
            Scope.READ,
            "--scheduled",
            "",
            "ActiveMQ, Artemis: the messages that are not due yet, in place of those that are."),
    DELAY(
            Scope.SEND,
            "--delay",
            "TIME",
            "JMS, or a delayed-message exchange: have the broker deliver this much later."),
    RETAIN(Scope.SEND, "--retain", "", "MQTT: the broker keeps it for later subscribers; an empty body clears it."),
    CREATE(Scope.READ, "--create", "", "JMS: create the queue or durable subscription if it does not exist."),
    BODY_TYPE(
            Scope.SEND,
            "--body-type",
            "TYPE",
            "JMS: text, bytes, map or stream (default: text if it is UTF-8, else bytes)."),
    JAR(
            Scope.CONNECT,
            "--jar",
            "PATH",
            "A jar, or a folder of them: the client for jms: and ibmmq://, or Ignite's payloads."),
    UNORDERED(Scope.SEND, "--unordered", "", "Ignite: let messages overtake each other."),
    ORDER_TIMEOUT(Scope.SEND, "--order-timeout", "TIME", "Ignite: the time-out of an ordered message (default: 5s)."),
    NODES(
            Scope.SEND,
            "--nodes",
            "GROUP",
            "Ignite: send to all (default), remotes, servers, clients, oldest, random, ATTRIBUTE=VALUE or ids."),
    TOPIC_ENUM(Scope.SEND, "--topic-enum", "CLASS", "Ignite: the topic is a constant of this enum, from --jar."),
    PAYLOAD_CLASS(
            Scope.SEND,
            "--payload-class",
            "CLASS",
            "Ignite: send the JSON body as an object of this class, from --jar."),
    LISTENING_TOPIC_ENUM(
            Scope.READ, "--topic-enum", "CLASS", "Ignite: the topic is a constant of this enum, from --jar."),
    REMOTE(Scope.READ, "--remote", "", "Ignite: listen on other nodes, and not on mqsh's own."),
    LISTENING_NODES(
            Scope.READ,
            "--nodes",
            "GROUP",
            "Ignite: with --remote, servers (default), all, remotes, clients, oldest, random, ATTRIBUTE=VALUE or ids."),
    ;

    public enum Scope {
        CONNECT,
        SEND,
        READ,
        SUBSCRIBE
    }

    private final Scope scope;
    private final String flag;
    private final String label;
    private final String description;

    /** @param label names the value in help pages; empty for a switch */
    DriverOption(Scope scope, String flag, String label, String description) {
        this.scope = scope;
        this.flag = flag;
        this.label = label;
        this.description = description;
    }

    public Scope scope() {
        return scope;
    }

    public String flag() {
        return flag;
    }

    public String[] flags() {
        return this == SUBSCRIBE_HEADER ? new String[] {"-H", flag} : new String[] {flag};
    }

    public String label() {
        return label;
    }

    public String description() {
        return description;
    }

    /** Whether it may be given several times, with each value counting. */
    public boolean isList() {
        return this == CONNECT_HEADER || this == HTTP_HEADER || this == SUBSCRIBE_HEADER || this == JAR;
    }
}
