package mqsh.cli.driver.amqp;

import java.time.Duration;
import java.util.function.Consumer;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the first messages of a queue, for a driver that reads the same queue by another protocol. That driver
 * decides whether requeueing is harmless, and keeps the queue's order.
 */
public final class QueueHead {
    private final AmqpBroker broker;
    private final ReadRequest reading;
    private final QueueProfile profile;

    /** @param classic what {@link AmqpDriver} opened */
    public QueueHead(Broker classic, ReadRequest reading) {
        this.broker = (AmqpBroker) classic;
        this.reading = reading;
        this.profile = new QueueProfile(broker, reading.from().name());
    }

    /** Null if the management API does not tell. */
    public ApiInspector.@Nullable QueueFacts facts() {
        return profile.facts(broker.requireQueue(profile.name())).queue();
    }

    /** Starts a consumer with the highest priority, which is sent at most so many messages. Closing it requeues them. */
    public Source browse(int count) {
        // The source needs the current number of consumers, to tell when the queue has taken the messages back.
        profile.facts(broker.requireQueue(profile.name()));
        ReadRequest request = new ReadRequest(
                reading.from(),
                ReadRequest.Mode.BROWSE,
                ReadRequest.Span.WATCH,
                count,
                false,
                DriverOptions.NONE,
                reading.notices());
        return broker.connections()
                .handOver(connection -> new ConsumeSource(broker, connection, profile, request, count, count) {
                    @Override
                    void takeRest(Consumer<Delivery> each) {
                        stop();
                        for (Delivery rest; (rest = take(Duration.ZERO)) != null; ) {
                            each.accept(rest);
                        }
                    }
                }.started());
    }
}
