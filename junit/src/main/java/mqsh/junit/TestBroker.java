package mqsh.junit;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mqsh.broker.BrokerNode;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.routing.ExchangeType;
import mqsh.server.BrokerBuilder;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * A broker on free loopback ports that keeps nothing, as a test sees it. It starts when first used; the login is
 * guest/guest. Any thread may call it. Once its test is over, every use is an {@link IllegalStateException}.
 */
public class TestBroker implements AutoCloseable {
    final DeliveryRecorder recorder = new DeliveryRecorder();
    private final Consumer<BrokerBuilder> settings;
    private @Nullable EmbeddedBroker running;
    private boolean closed;

    public TestBroker(Consumer<BrokerBuilder> settings) {
        this.settings = settings;
    }

    /** The broker itself, for whatever this class lacks. */
    public final synchronized EmbeddedBroker embedded() {
        if (closed) {
            throw new IllegalStateException("the test is over, and its broker has stopped");
        }
        if (running == null) {
            BrokerBuilder builder = EmbeddedBroker.builder();
            Stream.of(Protocol.values())
                    .filter(protocol -> !protocol.isSecure())
                    .forEach(protocol -> builder.listen(protocol, 0));
            settings.accept(builder);
            running = builder.setUp(recorder::begin).start();
        }
        return running;
    }

    public final String amqpUrl() {
        return embedded().amqpUrl();
    }

    public final int amqpPort() {
        return embedded().port(Protocol.AMQP);
    }

    /** Such as {@code mqtt://guest:guest@127.0.0.1:PORT}. Topics are keys of {@code amq.topic}. */
    public final String mqttUrl() {
        return embedded().url(Protocol.MQTT);
    }

    public final int mqttPort() {
        return embedded().port(Protocol.MQTT);
    }

    public final String apiUrl() {
        return embedded().apiUrl();
    }

    public final QueueProbe declareQueue(String name) {
        return declareQueue(name, FieldTable.EMPTY);
    }

    public final QueueProbe declareQueue(String name, FieldTable arguments) {
        inVhost(vhost -> vhost.queues().declare(QueueDefinition.durable(name, arguments), null));
        return queue(name);
    }

    public final void declareExchange(String name, String type) {
        inVhost(vhost -> vhost.exchanges().declare(ExchangeDefinition.durable(name, type)));
    }

    public final void bind(String exchange, String queue, String key) {
        inVhost(vhost -> vhost.bindings().add(Binding.toQueue(exchange, queue, key)));
    }

    /** For assertions on a queue, which the application may have yet to declare. */
    public final QueueProbe queue(String name) {
        return new QueueProbe(this, name);
    }

    /** Gives a new queue what passes the exchange, and takes it from no other. Call it before the application publishes. */
    public final QueueProbe watch(String exchange, String pattern) {
        String name = "watch." + UUID.randomUUID();
        QueueProbe probe = declareQueue(name);
        inVhost(vhost -> {
            ExchangeDefinition watched = vhost.exchanges().get(exchange);
            // A tap is used where a binding would take messages away from an alternate exchange, or from the other
            // queues of a consistent-hash exchange.
            if (vhost.policies().alternateOf(watched) != null
                    || ExchangeType.of(watched).orElse(null) == ExchangeType.CONSISTENT_HASH) {
                vhost.taps().copy(exchange, pattern, name);
            } else {
                vhost.bindings().add(Binding.toQueue(exchange, name, pattern));
            }
        });
        return probe;
    }

    public final void send(String queue, String body) {
        send("", queue, body);
    }

    public final void send(String exchange, String key, String body) {
        send(Message.ofText(exchange, key, body));
    }

    /** Fails the test unless a queue or a delayed-message exchange takes it. Of the faults, only duplicating applies. */
    public final void send(Message message) {
        PublishOutcome outcome = embedded().call(broker -> broker.inject(BrokerNode.DEFAULT_VHOST, message));
        if (outcome != PublishOutcome.ROUTED) {
            throw new AssertionError(
                    "the message to exchange '" + message.exchange() + "' with key '" + message.routingKey() + "' "
                            + (outcome == PublishOutcome.REFUSED ? "was refused" : "reached no queue"));
        }
    }

    public final TestFaults faults() {
        return new TestFaults(this);
    }

    /**
     * Moves the broker's clock forward. When this returns, all that was due in that time has expired, been
     * dead-lettered or been released.
     */
    public final void advanceClock(Duration time) {
        embedded().run(broker -> broker.faults().advanceClock(time.toMillis()));
    }

    /** The broker's clock, for an application that should see the same jumps. */
    public final InstantSource clock() {
        embedded();
        return () ->
                Instant.ofEpochMilli(embedded().call(broker -> broker.timers().nowMillis()));
    }

    /** Clears the faults, and drops the messages that wait in queues and exchanges or are retained. Topology and connections stay. */
    public final synchronized void reset() {
        if (running != null) {
            running.run(broker -> {
                broker.faults().clear();
                broker.runPending();
                broker.virtualHosts().forEach(VirtualHost::purge);
                recorder.begin(broker);
            });
        }
    }

    @Override
    public final synchronized void close() {
        closed = true;
        if (running != null) {
            running.close();
            running = null;
        }
    }

    /** Allows use by the next test, whose first call starts a new broker. */
    final synchronized void reopen() {
        closed = false;
    }

    private void inVhost(Consumer<VirtualHost> work) {
        embedded().run(broker -> work.accept(broker.virtualHost(BrokerNode.DEFAULT_VHOST)));
    }
}
