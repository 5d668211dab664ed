package mqsh.cli.framework;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.RoutePrediction;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.routing.Router;
import org.jspecify.annotations.Nullable;

/** What the broker says of its queues and bindings, remembered for one command. */
public final class KnownQueues {
    private final Broker broker;
    private final ApiInspector inspector = new ApiInspector(this::api, () -> api().identity());
    private final Map<String, Boolean> missing = new HashMap<>();

    public KnownQueues(Broker broker) {
        this.broker = broker;
    }

    /** False also where the broker does not tell. */
    public boolean isMissing(String queue) {
        return missing.computeIfAbsent(queue, this::brokerSaysMissing);
    }

    /** False also where the broker does not tell. */
    public boolean isStream(String queue) {
        return inspector.queue(queue).filter(ApiInspector.QueueFacts::isStream).isPresent();
    }

    private boolean brokerSaysMissing(String queue) {
        try {
            broker.capability(QueueAdmin.class).ifPresent(admin -> admin.depth(queue));
            return false;
        } catch (NotFoundException notFound) {
            return true;
        } catch (Failure cannotTell) {
            return false;
        }
    }

    /** The queues that the message's original exchange and key lead to now, apart from the error queue. */
    FailureOrigin routeOf(Message published, @Nullable String errorQueue) {
        if (published.exchange().isEmpty()) {
            return FailureOrigin.of(published.routingKey());
        }
        String from = "from exchange '" + published.exchange() + "'";
        Router known = inspector.router().orElse(null);
        if (known == null) {
            return FailureOrigin.unknown(from + ", whose bindings mqsh cannot see (" + inspector.obstacle() + ")");
        }
        if (known.exchange(published.exchange()) == null) {
            return FailureOrigin.unknown(from + ", which no longer exists");
        }
        Envelope envelope = Envelope.of(published);
        if (!RoutePrediction.arePredictable(known, envelope)) {
            return FailureOrigin.unknown(from + ", where a type of exchange that mqsh does not know decides the route");
        }
        List<String> reached = known.route(envelope).stream()
                .filter(queue -> !queue.equals(errorQueue))
                .toList();
        return reached.isEmpty()
                ? FailureOrigin.unknown(from + ", which now routes them to no queue")
                : FailureOrigin.oneOf(reached);
    }

    private ManagementApi api() {
        return broker.require(ManagementApi.class, "show them; use an amqp:// URL");
    }
}
