package mqsh.cli.driver.mqtt;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.ProtocolFieldNames;
import mqsh.mqtt.Conversion;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Reads a subscription that ends with its connection. The broker keeps nothing afterwards, so each message is
 * acknowledged at once.
 */
final class TopicSource implements Source {
    private final MqttClientConnection connection;
    private long lastTag;

    TopicSource(MqttClientConnection connection) {
        this.connection = connection;
    }

    static Message messageOf(Publication publication) {
        MessageProperties properties = Conversion.CLIENT.read(publication);
        List<String> unconverted = Conversion.partsBeyondProperties(properties);
        if (!unconverted.isEmpty()) {
            properties = properties.withProtocolFields(
                    Conversion.PROTOCOL,
                    properties
                            .protocolFields(Conversion.PROTOCOL)
                            .with(ProtocolFieldNames.UNCONVERTED, FieldValue.ofTexts(unconverted)));
        }
        return new Message("", publication.topic(), properties, publication.body());
    }

    /** Null if nothing came in time. What arrived before the connection ended is handed out first. */
    static MqttInbox.@Nullable Arrival nextArrival(MqttClientConnection connection, Duration wait) {
        if (connection.inbox.size() == 0) {
            connection.push();
        }
        MqttInbox.Arrival arrival = connection.inbox.poll(wait);
        if (arrival == null) {
            connection.requireHeard();
            Failure loss = connection.loss();
            if (loss != null && connection.inbox.size() == 0) {
                throw loss;
            }
        }
        return arrival;
    }

    /**
     * How many messages have arrived once the broker has answered a request, or empty if none have. MQTT cannot count a
     * backlog.
     */
    static OptionalLong arrivedByNow(MqttClientConnection connection) {
        if (connection.inbox.size() == 0) {
            connection.await(connection.roundTrip());
        }
        return connection.inbox.size() == 0 ? OptionalLong.empty() : OptionalLong.of(connection.inbox.size());
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        MqttInbox.Arrival arrival = nextArrival(connection, wait);
        if (arrival == null) {
            return null;
        }
        if (arrival.packetId() != 0) {
            connection.send(Packets.puback(arrival.packetId(), Reason.SUCCESS));
        }
        return new Delivery(null, messageOf(arrival.publication()), arrival.again(), ++lastTag, arrival.atMillis());
    }

    @Override
    public boolean exhausted() {
        return false;
    }

    @Override
    public OptionalLong waiting() {
        return arrivedByNow(connection);
    }

    @Override
    public OptionalLong otherConsumers() {
        return OptionalLong.of(0);
    }

    @Override
    public void close() {
        connection.close();
    }
}
