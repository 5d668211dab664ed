package mqsh.cli.driver.amqp;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.Delay;
import mqsh.routing.ExchangeType;
import org.jspecify.annotations.Nullable;

/** Says why the broker nacked or returned a message. Each answer is looked up once. */
final class Rejections {
    private final AmqpBroker broker;
    private final Map<String, Optional<ExchangeDefinition>> exchanges = new HashMap<>();
    private @Nullable Failure missingQueue;
    private String missingName = "";

    Rejections(AmqpBroker broker) {
        this.broker = broker;
    }

    Failure nacked() {
        return new RefusedException(
                broker.name()
                        + " rejected the message, as it does when a queue is full and set to reject-publish, or its disk is, or its node has just failed. See: mqsh queue list");
    }

    /** Why a message was returned, or null if the broker has stored it all the same. */
    @Nullable
    Failure returned(AmqpRoute route, Message message) {
        if (route.isQueue()) {
            if (missingQueue == null || !missingName.equals(route.key())) {
                missingName = route.key();
                missingQueue = broker.missingQueue(route.key());
            }
            return missingQueue;
        }
        if (Delay.millisOf(message) > 0) {
            // A delayed-message exchange returns every message that it holds back.
            Optional<ExchangeDefinition> exchange = exchanges.computeIfAbsent(
                    route.exchange(), name -> broker.inspector().exchange(name));
            if (exchange.isEmpty()) {
                return new InDoubtException(
                        "exchange '" + route.exchange() + "' on " + broker.name()
                                + " returned the message, which a delayed-message exchange does even when it holds it. With --api mqsh can tell which it is");
            }
            if (exchange.get().type().equals(ExchangeType.DELAYED)) {
                return null;
            }
        }
        return new NotFoundException("unroutable: no binding of exchange '" + route.exchange() + "' on " + broker.name()
                + " leads to a queue with key '" + route.key() + "'. To see why: mqsh route -e "
                + Words.shellWord(route.exchange()) + " -k " + Words.shellWord(route.key()));
    }
}
