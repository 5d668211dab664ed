package mqsh.routing;

import java.util.Arrays;
import java.util.Optional;
import mqsh.model.ExchangeDefinition;
import mqsh.model.FieldTable;

/** The ways an exchange can match. A delayed-message exchange matches as its {@code x-delayed-type} says. */
public enum ExchangeType {
    DIRECT("direct"),
    FANOUT("fanout"),
    TOPIC("topic"),
    HEADERS("headers"),
    CONSISTENT_HASH("x-consistent-hash");

    public static final String DELAYED = "x-delayed-message";
    public static final String DELAYED_TYPE_ARGUMENT = "x-delayed-type";

    private final String label;

    ExchangeType(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** Empty for a type that the router does not know. */
    public static Optional<ExchangeType> of(ExchangeDefinition exchange) {
        String name =
                exchange.type().equals(DELAYED) ? exchange.arguments().text(DELAYED_TYPE_ARGUMENT) : exchange.type();
        return Arrays.stream(values()).filter(type -> type.label.equals(name)).findFirst();
    }

    Matcher newMatcher(FieldTable arguments) {
        return switch (this) {
            case DIRECT -> new DirectMatcher();
            case FANOUT -> new FanoutMatcher();
            case TOPIC -> new TopicMatcher();
            case HEADERS -> new HeadersMatcher();
            case CONSISTENT_HASH -> new ConsistentHashMatcher(arguments);
        };
    }
}
