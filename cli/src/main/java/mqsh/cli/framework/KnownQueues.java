package mqsh.cli.framework;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.rabbitmq.ExchangeRoutes;
import mqsh.cli.driver.rabbitmq.Inspector;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.routing.Router;
import org.jspecify.annotations.Nullable;

/** What the broker tells of its queues, for one command. Each question is asked once. */
public final class KnownQueues {
    private final Broker broker;
    private final Inspector inspector = new Inspector(this::api, () -> api().identity());
    private final Map<String, Optional<Failure>> absences = new HashMap<>();
    private @Nullable Router router;
    private @Nullable String obstacle;

    public KnownQueues(Broker broker) {
        this.broker = broker;
    }

    /** False also where the broker does not tell. */
    public boolean isMissing(String queue) {
        return absence(queue).isPresent();
    }

    /** False also where the broker does not tell. */
    public boolean isStream(String queue) {
        return inspector.queue(queue).filter(Inspector.QueueFacts::isStream).isPresent();
    }

    private Optional<Failure> absence(String queue) {
        return absences.computeIfAbsent(queue, name -> {
            try {
                broker.capability(QueueAdmin.class).ifPresent(admin -> admin.depth(name));
                return Optional.empty();
            } catch (Failure failure) {
                return failure instanceof NotFoundException ? Optional.of(failure) : Optional.empty();
            }
        });
    }

    /** Where a message that was published so goes now, apart from the queue that it lies in. */
    FailureOrigin routeOf(Message published, @Nullable String errorQueue) {
        if (published.exchange().isEmpty()) {
            return FailureOrigin.of(published.routingKey());
        }
        String from = "from exchange '" + published.exchange() + "'";
        Router known = router();
        if (known == null) {
            return FailureOrigin.unknown(from + ", whose bindings mqsh cannot see (" + obstacle + ")");
        }
        if (known.exchange(published.exchange()) == null) {
            return FailureOrigin.unknown(from + ", which no longer exists");
        }
        Envelope envelope = Envelope.of(published);
        if (!ExchangeRoutes.arePredictable(known, envelope)) {
            return FailureOrigin.unknown(from + ", where a type of exchange that mqsh does not know decides the route");
        }
        List<String> reached = known.route(envelope).stream()
                .filter(queue -> !queue.equals(errorQueue))
                .toList();
        return reached.isEmpty()
                ? FailureOrigin.unknown(from + ", which now routes them to no queue")
                : FailureOrigin.oneOf(reached);
    }

    private @Nullable Router router() {
        if (obstacle == null) {
            router = inspector.router().orElse(null);
            obstacle = inspector.obstacle();
        }
        return router;
    }

    private ManagementApi api() {
        return broker.require(ManagementApi.class, "show them; use an amqp:// URL");
    }
}
