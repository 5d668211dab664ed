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
            "Where to start in a RabbitMQ stream: first (default), last, next, a number or an ISO time."),
    SELECTOR(Scope.READ, "--selector", "SQL", "Let the broker pick the messages, by a JMS selector."),
    ;

    public enum Scope {
        CONNECT,
        SEND,
        READ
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

    public String label() {
        return label;
    }

    public String description() {
        return description;
    }
}
