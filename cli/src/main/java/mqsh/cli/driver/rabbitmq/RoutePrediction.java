package mqsh.cli.driver.rabbitmq;

import mqsh.model.Envelope;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.ExchangeType;
import mqsh.routing.Router;

/** Tells when mqsh's own router gives the same answer as the broker. */
public final class RoutePrediction {
    private RoutePrediction() {}

    /** False if the message passes an exchange of a type that mqsh does not implement, such as a plugin's. */
    public static boolean arePredictable(Router router, Envelope envelope) {
        String first = envelope.message().exchange();
        return hasKnownType(router, first)
                && router.steps(first, envelope, false).stream()
                        .allMatch(step -> !step.toExchange() || hasKnownType(router, step.destination()));
    }

    private static boolean hasKnownType(Router router, String exchange) {
        ExchangeDefinition definition = router.exchange(exchange);
        return definition == null || ExchangeType.of(definition).isPresent();
    }
}
