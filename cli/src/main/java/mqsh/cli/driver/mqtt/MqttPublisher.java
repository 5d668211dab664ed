package mqsh.cli.driver.mqtt;

import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.publishing.ConfirmWindow;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Words;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.mqtt.Conversion;
import mqsh.mqtt.PacketCodec;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Publishes messages. One at QoS 1 is done when its PUBACK arrives, and one at QoS 0 when the broker has answered a
 * later request.
 */
final class MqttPublisher implements Publisher {
    private static final int MAX_UNCONFIRMED = 4096;

    private static final class Sent {
        final String topic;
        volatile @Nullable MqttMessage puback;

        Sent(String topic) {
            this.topic = topic;
        }
    }

    private final MqttBroker broker;
    private final PublishRequest request;
    private final Listener listener;
    private final ToMqtt conversion;
    private final ConfirmWindow<Sent> window = new ConfirmWindow<>(MAX_UNCONFIRMED);

    /** The numbers of the messages at QoS 0 since the last round trip. */
    private List<Long> atQos0 = new ArrayList<>();

    private @Nullable MqttClientConnection connection;
    private long maxUnconfirmed = MAX_UNCONFIRMED;
    private boolean confirmed = true;
    private boolean warnedOfNoSubscribers;
    private boolean gaveUp;

    MqttPublisher(MqttBroker broker, PublishRequest request, Listener listener) {
        this.broker = broker;
        this.request = request;
        this.listener = listener;
        this.conversion = new ToMqtt(broker.name(), request);
    }

    MqttClientConnection connection() {
        if (connection == null) {
            connection = broker.connections.forSending(request.notices());
            maxUnconfirmed = Math.max(1, connection.granted(MqttProperties.RECEIVE_MAXIMUM, MAX_UNCONFIRMED));
        }
        return connection;
    }

    @Override
    public void expect(Destination to, long messages) {
        if (!(to instanceof Destination.Exchange route && route.key().isEmpty())) {
            Topics.toSendTo(to, request.isResend(), broker.name());
        }
    }

    @Override
    public void publish(Destination to, Message message) {
        if (!hasRoom()) {
            await(this::hasRoom);
        }
        try {
            send(prepare(to, message));
        } catch (Failure notSent) {
            flush();
            listener.refused(notSent);
            return;
        }
        window.collect(this::settled);
    }

    @Override
    public void check(Destination to, Message message) {
        prepare(to, message);
    }

    private Publication prepare(Destination to, Message message) {
        String topic = Topics.toSendTo(to, request.isResend(), broker.name());
        if (request.isResend() && broker.isDraining(topic)) {
            throw new RefusedException("the subscription that is being read would get the messages for topic '" + topic
                    + "' again, without end. Send them to a topic that its filter does not match");
        }
        Publication publication =
                conversion.convert(topic, message, connection().isVersion5());
        if (publication.qos() > connection().granted(MqttProperties.MAXIMUM_QOS, 1)) {
            throw broker.cannot(
                    "confirm messages: it takes only QoS 0. To send them unconfirmed, use send --transient");
        }
        if (publication.retain() && connection().granted(MqttProperties.RETAIN_AVAILABLE, 1) == 0) {
            throw broker.cannot("retain messages");
        }
        Failure loss = connection().loss();
        if (loss != null) {
            throw loss;
        }
        return publication;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The window takes the outcome.
    private void send(Publication publication) {
        CompletableFuture<MqttMessage> answer = connection().publish(publication);
        if (answer == null) {
            long most = connection().granted(MqttProperties.MAXIMUM_PACKET_SIZE, PacketCodec.MAX_PACKET_BYTES);
            throw new RefusedException("a message with " + Words.count(publication.body().length, "byte")
                    + " of body is too large for " + broker.name() + ", which takes packets of at most " + most);
        }
        Sent sent = new Sent(publication.topic());
        long number = window.add(sent, publication.body().length);
        if (publication.qos() == 0) {
            confirmed = false;
            atQos0.add(number);
            return;
        }
        answer.whenComplete((puback, loss) -> {
            sent.puback = puback;
            settle(List.of(number), loss);
        });
    }

    @Override
    public void flush() {
        if (window.outstanding() > 0) {
            await(() -> window.outstanding() == 0);
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The window takes the outcome.
    public void push() {
        if (!atQos0.isEmpty()) {
            List<Long> numbers = atQos0;
            atQos0 = new ArrayList<>();
            connection().roundTrip().whenComplete((answer, loss) -> settle(numbers, loss));
        } else if (connection != null) {
            connection.push();
        }
    }

    @Override
    public boolean carriesFields(String protocol, FieldTable fields) {
        return protocol.equals(Conversion.PROTOCOL);
    }

    @Override
    public boolean confirmed() {
        return confirmed;
    }

    @Override
    public void close() {
        if (connection != null) {
            broker.connections.release(connection, window.outstanding() == 0 && !gaveUp);
            connection = null;
        }
    }

    private boolean hasRoom() {
        return !window.isFull() && window.outstanding() - atQos0.size() < maxUnconfirmed;
    }

    private void settle(List<Long> numbers, @Nullable Throwable loss) {
        if (loss == null) {
            numbers.forEach(number -> window.settle(number, false, true));
        } else {
            window.end();
        }
    }

    private void await(BooleanSupplier done) {
        push();
        ConfirmWindow.Wait outcome = gaveUp ? ConfirmWindow.Wait.TIMED_OUT : window.await(done, this::settled, request);
        if (outcome == ConfirmWindow.Wait.DONE) {
            return;
        }
        Failure loss = connection().loss();
        if (loss == null) {
            gaveUp = true;
            throw new InDoubtException(broker.name() + " confirmed nothing for "
                    + Durations.format(request.confirmTimeout())
                    + ". It may be short of memory or disk"
                    + (connection().isVersion5() ? "" : ", or have refused the message, which MQTT 3.1.1 cannot say"));
        }
        throw loss instanceof RefusedException
                ? loss
                : new InDoubtException(loss.getMessage(), loss.getCause())
                        .and("Some brokers also do that when the user may not publish to the topic");
    }

    private void settled(Sent sent, boolean unused) {
        MqttMessage puback = sent.puback;
        int reason = puback == null ? 0 : Packets.reasonOf(puback);
        if (puback != null && Reason.isFailure(reason)) {
            listener.refused(new RefusedException(broker.name() + " refused the message for topic '" + sent.topic
                    + "': " + MqttClientConnection.explain(puback)));
            return;
        }
        if (reason == Reason.NO_MATCHING_SUBSCRIBERS.code() && request.isResend() && !warnedOfNoSubscribers) {
            warnedOfNoSubscribers = true;
            request.notices()
                    .accept("nobody is subscribed to topic '" + sent.topic
                            + "', so no one gets what is sent there now");
        }
        listener.accepted();
    }
}
