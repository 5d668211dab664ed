package mqsh.cli.driver.mqtt;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Losses;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.mqtt.Conversion;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;
import org.jspecify.annotations.Nullable;

/** A subscription that ends with its connection. The broker keeps nothing for it, so a PUBACK only makes room for more. */
final class TopicSource implements Source {
    private final MqttLink link;
    private long lastTag;

    TopicSource(MqttLink link) {
        this.link = link;
    }

    static Message messageOf(Publication publication) {
        MessageProperties properties = Conversion.CLIENT.read(publication);
        List<String> unconverted = Conversion.partsBeyondProperties(properties);
        if (!unconverted.isEmpty()) {
            properties = properties.withProtocolFields(
                    Conversion.PROTOCOL,
                    properties
                            .protocolFields(Conversion.PROTOCOL)
                            .with(Losses.UNCONVERTED, FieldValue.ofTexts(unconverted)));
        }
        return new Message("", publication.topic(), properties, publication.body());
    }

    /** Null if nothing came in time. What arrived before the connection ended is handed out first. */
    static MqttInbox.@Nullable Arrival nextArrival(MqttLink link, Duration wait) {
        if (link.inbox.size() == 0) {
            link.push();
        }
        MqttInbox.Arrival arrival = link.inbox.poll(wait);
        if (arrival == null) {
            link.requireHeard();
            Failure loss = link.loss();
            if (loss != null && link.inbox.size() == 0) {
                throw loss;
            }
        }
        return arrival;
    }

    /** MQTT cannot count, but what the broker had sent arrives before its answer. */
    static OptionalLong arrivedByNow(MqttLink link) {
        if (link.inbox.size() == 0) {
            link.await(link.roundTrip());
        }
        return link.inbox.size() == 0 ? OptionalLong.empty() : OptionalLong.of(link.inbox.size());
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        MqttInbox.Arrival arrival = nextArrival(link, wait);
        if (arrival == null) {
            return null;
        }
        if (arrival.packetId() != 0) {
            link.send(Packets.puback(arrival.packetId(), Reason.SUCCESS));
        }
        return new Delivery(null, messageOf(arrival.publication()), arrival.again(), ++lastTag, arrival.atMillis());
    }

    @Override
    public boolean exhausted() {
        return false;
    }

    @Override
    public OptionalLong waiting() {
        return arrivedByNow(link);
    }

    @Override
    public OptionalLong otherConsumers() {
        return OptionalLong.of(0);
    }

    @Override
    public void close() {
        link.close();
    }
}
