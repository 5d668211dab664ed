package mqsh.cli.command.bench;

import java.time.Duration;
import java.util.UUID;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.admin.ExchangeAdmin;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.error.Failure;
import mqsh.model.FieldTable;
import mqsh.model.entity.QueueArgument;
import org.jspecify.annotations.Nullable;

/** The destination of the load. It is a temporary queue, or a topic on a broker whose queues mqsh cannot delete. */
final class BenchDestination {
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

    private final String name = "mqsh.bench." + UUID.randomUUID().toString().substring(0, 8);
    private final Broker broker;
    private final @Nullable QueueAdmin queues;

    interface Lease extends AutoCloseable {
        @Override
        void close();
    }

    BenchDestination(Broker broker) {
        this.broker = broker;
        this.queues = broker.capability(QueueAdmin.class).orElse(null);
    }

    Destination destination() {
        return queues == null ? new Destination.Topic(name) : new Destination.Queue(name);
    }

    Lease create(FieldTable arguments, Duration runTime) {
        QueueAdmin admin = queues;
        if (admin == null) {
            if (!arguments.isEmpty()) {
                throw broker.cannot("create a queue with arguments. Leave out --arg");
            }
            return () -> {};
        }
        FieldTable.Builder all = FieldTable.builder();
        if (broker.capability(ExchangeAdmin.class).isPresent()) {
            // An AMQP broker then removes the queue even if this process is killed.
            all.put(
                    QueueArgument.EXPIRES.argument(),
                    runTime.plus(ABANDONED_AFTER).toMillis());
        }
        admin.create(name, all.putAll(arguments).build());
        return () -> {
            try {
                admin.delete(name);
            } catch (Failure failure) {
                throw failure.and("The queue " + name + " is left behind");
            }
        };
    }
}
