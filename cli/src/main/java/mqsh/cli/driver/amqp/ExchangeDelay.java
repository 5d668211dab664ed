package mqsh.cli.driver.amqp;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.Delay;
import mqsh.routing.ExchangeType;

/** {@code --delay}, which only a delayed-message exchange honours. Any other would deliver the message at once. */
final class ExchangeDelay {
    /** Beyond it, RabbitMQ's plugin ignores the header. */
    private static final Duration LONGEST = Duration.ofMillis(0xFFFF_FFFFL);

    private final AmqpBroker broker;
    private final Duration delay;
    private final Set<String> delaying = new HashSet<>();

    ExchangeDelay(AmqpBroker broker, Duration delay) {
        this.broker = broker;
        this.delay = delay;
    }

    Message applied(AmqpRoute route, Message message) {
        if (delay.isZero()) {
            return message;
        }
        if (!delaying.contains(route.exchange())) {
            requireDelaying(route);
            delaying.add(route.exchange());
        }
        return message.withProperties(message.properties().withHeader(Delay.HEADER, FieldValue.of(delay.toMillis())));
    }

    private void requireDelaying(AmqpRoute route) {
        if (delay.compareTo(LONGEST) > 0) {
            throw new UsageException("an exchange delays a message by 49 days at most. Give a shorter --delay");
        }
        String way = "Send with -e to an exchange of type " + ExchangeType.DELAYED
                + ", or with --ttl to a queue that dead-letters";
        if (route.isQueue()) {
            throw broker.cannot("delay a message in a queue").and(way);
        }
        broker.requireExchange(route.exchange());
        ExchangeDefinition exchange = broker.inspector()
                .exchange(route.exchange())
                .orElseThrow(() ->
                        new RefusedException("without the management API (--api), mqsh cannot tell whether exchange '"
                                + route.exchange() + "' delays messages"));
        if (!exchange.type().equals(ExchangeType.DELAYED)) {
            throw new UnsupportedException("exchange '" + route.exchange() + "' is of type " + exchange.type()
                            + ", and would deliver the message at once")
                    .and(way);
        }
    }
}
