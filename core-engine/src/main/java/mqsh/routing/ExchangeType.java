package mqsh.routing;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import mqsh.model.FieldTable;
import mqsh.model.entity.ExchangeDefinition;
import org.jspecify.annotations.Nullable;

/**
 * The ways an exchange can match: a new one is a {@link BindingMatcher} and a constant here. A delayed-message exchange matches
 * as its {@code x-delayed-type} says.
 */
public enum ExchangeType {
    DIRECT("direct", arguments -> new DirectMatcher()),
    FANOUT("fanout", arguments -> new FanoutMatcher()),
    TOPIC("topic", arguments -> new TopicMatcher()),
    HEADERS("headers", arguments -> new HeadersMatcher()),
    CONSISTENT_HASH("x-consistent-hash", ConsistentHashMatcher::new);

    public static final String DELAYED = "x-delayed-message";
    public static final String DELAYED_TYPE_ARGUMENT = "x-delayed-type";

    private final String label;

    @SuppressWarnings("ImmutableEnumChecker") // It only calls a constructor.
    private final Function<FieldTable, BindingMatcher> matchers;

    ExchangeType(String label, Function<FieldTable, BindingMatcher> matchers) {
        this.label = label;
        this.matchers = matchers;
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

    /** Whether a message's key is compared with each binding's. False for a type that the router does not know. */
    public static boolean comparesKeys(@Nullable ExchangeType type) {
        return type == DIRECT || type == TOPIC;
    }

    public BindingMatcher newMatcher(FieldTable arguments) {
        return matchers.apply(arguments);
    }
}
