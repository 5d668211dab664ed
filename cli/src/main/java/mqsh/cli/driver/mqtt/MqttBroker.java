package mqsh.cli.driver.mqtt;

import java.util.Optional;
import java.util.function.Consumer;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.Tracing;
import mqsh.cli.driver.admin.DurableSubscriptions;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.support.Environment;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** Any MQTT broker. The protocol does not tell the product's name, or anything about its topics. */
final class MqttBroker implements Broker, Publishing, Reading, Requesting, DurableSubscriptions, Tracing {
    final MqttConnections connections;

    private final MqttEndpoint endpoint;
    private final MqttReading reading;
    private final String name;

    MqttBroker(MqttEndpoint endpoint, Environment environment) {
        this.endpoint = endpoint;
        this.name = endpoint.name();
        this.connections = new MqttConnections(endpoint, environment);
        this.reading = new MqttReading(endpoint, connections, environment);
    }

    @Override
    public String name() {
        return name;
    }

    /**
     * It cannot browse: that would lose the session's QoS 0 messages, and show only as many as the broker's window
     * allows.
     */
    @Override
    public boolean can(Ability ability) {
        return ability == Ability.CONFIRM || ability == Ability.ACKNOWLEDGE;
    }

    @Override
    public boolean examinesDestinations() {
        return false;
    }

    @Override
    public String identify() {
        MqttClientConnection connection = connections.forSending(notice -> {});
        connections.release(connection, true);
        return "a broker of MQTT " + (connection.isVersion5() ? "5" : "3.1.1");
    }

    boolean isDraining(String topic) {
        return reading.isDraining(topic);
    }

    @Override
    public Publisher publisher(PublishRequest request, Publisher.Listener listener) {
        MqttPublisher publisher = new MqttPublisher(this, request, listener);
        // With the URL's client identifier it connects later, since a reader that opens next would disconnect it.
        if (endpoint.clientId() == null) {
            publisher.connection();
        }
        return publisher;
    }

    @Override
    public Source read(ReadRequest request) {
        return reading.open(request);
    }

    @Override
    public Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo) {
        String topic = Topics.toSendTo(
                new Destination.Topic(
                        replyTo == null
                                ? "mqsh/replies/" + ClientIdentity.fresh().clientId()
                                : replyTo.name()),
                false,
                name);
        Source answers = read(new ReadRequest(
                new Destination.Topic(topic),
                ReadRequest.Mode.TAKE_MATCHING,
                ReadRequest.Span.WATCH,
                request.limit(),
                request.force(),
                DriverOptions.NONE,
                request.notices()));
        return new Replies(topic, true, answers);
    }

    @Override
    public Optional<Destination> replyDestination(Delivery request) {
        return Optional.ofNullable(request.message().properties().text(Property.REPLY_TO))
                .filter(Topics::isName)
                .map(Destination.Topic::new);
    }

    @Override
    public void unsubscribe(Id subscription) {
        MqttClientConnection connection = connections.forReading(reading.identityOf(subscription), false, 1);
        connections.endSession(connection);
        if (!connection.hadSession()) {
            throw new NotFoundException("no " + subscription + " on " + name);
        }
    }

    @Override
    public Runnable trace(Consumer<String> reader) {
        return endpoint.log.lines.trace(reader);
    }

    @Override
    public void close() {
        connections.close();
    }
}
