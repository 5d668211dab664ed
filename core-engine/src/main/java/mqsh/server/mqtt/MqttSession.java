package mqsh.server.mqtt;

import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageIdAndPropertiesVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttSubAckMessage;
import io.netty.handler.codec.mqtt.MqttSubAckPayload;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption.RetainedHandlingPolicy;
import io.netty.handler.codec.mqtt.MqttTopicSubscription;
import io.netty.handler.codec.mqtt.MqttUnsubAckMessage;
import io.netty.handler.codec.mqtt.MqttUnsubAckPayload;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.SessionListener;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.model.Utf8;
import mqsh.mqtt.Conversion;
import mqsh.mqtt.MqttRefusal;
import mqsh.mqtt.PacketCodec.Packet;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;
import mqsh.routing.RoutingResult;
import org.jspecify.annotations.Nullable;

/** Handles the packets of a client that has logged in. */
final class MqttSession implements SessionListener {
    private final Client client;
    private final ConnectSettings settings;
    private final PacketWriter out;
    private final Runnable hangUp;
    private final ClientSession session;
    private final SessionQueues queues;
    private final IncomingPublishes publishes;
    private final OutgoingPublishes deliveries;

    /** The new subscriptions whose retained message has yet to be sent. */
    private final ArrayDeque<FilterSubscription> dueRetained = new ArrayDeque<>(1);

    private @Nullable Will will;

    /** @param hangUp closes the connection; it calls into the broker, so never run it from a session's callback */
    MqttSession(Client client, ConnectSettings settings, PacketWriter out, Runnable hangUp) {
        this.client = client;
        this.settings = settings;
        this.out = out;
        this.hangUp = hangUp;
        this.session = client.openSession(1, this);
        this.queues = new SessionQueues(session, settings, out.isVersion5());
        this.publishes = new IncomingPublishes(session, out);
        this.deliveries = new OutgoingPublishes(session, out);
    }

    static Reason reasonFor(BrokerException refusal) {
        return switch (refusal.code()) {
            case ACCESS_REFUSED -> Reason.NOT_AUTHORIZED;
            case NOT_ALLOWED, PRECONDITION_FAILED, RESOURCE_ERROR -> Reason.QUOTA_EXCEEDED;
            case CONNECTION_FORCED -> Reason.ADMINISTRATIVE_ACTION;
            default -> Reason.IMPLEMENTATION_SPECIFIC_ERROR;
        };
    }

    /** Answers the CONNECT once the changes to the session are on disk. */
    void begin(@Nullable Will given, int maxPacketBytes) {
        Will.cancel(client, settings.clientId);
        boolean present = queues.begin();
        will = given;
        client.whenDeclared(() -> {
            out.send(settings.accepted(present, maxPacketBytes));
            out.delivering = true;
            client.resume();
        });
    }

    /**
     * Sends the retained messages of new subscriptions as fast as the client reads them. Returns whether all are sent.
     */
    boolean deliverRetained() {
        while (!dueRetained.isEmpty() && !client.isAwaitingDisk() && out.hasRoom()) {
            deliveries.deliverRetained(dueRetained.remove());
        }
        return dueRetained.isEmpty();
    }

    boolean addsMessage(Packet packet) {
        Publication publication = packet.publication();
        return publication != null && !publishes.clearsRetained(publication);
    }

    void handle(Packet packet) {
        Publication publication = packet.publication();
        if (publication != null) {
            publishes.handle(packet, publication);
            return;
        }
        MqttMessage message = packet.message();
        switch (packet.type()) {
            case PUBACK -> {
                deliveries.acknowledged(Packets.idOf(message), Packets.reasonOf(message));
                queues.countAcknowledgement();
            }
            case SUBSCRIBE -> subscribe((MqttSubscribeMessage) message);
            case UNSUBSCRIBE -> unsubscribe((MqttUnsubscribeMessage) message);
            case PINGREQ -> out.send(MqttMessage.PINGRESP);
            default -> throw Reason.PROTOCOL_ERROR.because("unexpected " + packet.type() + " packet");
        }
    }

    /** A DISCONNECT may withdraw the will, and change the session expiry interval. */
    void disconnect(MqttMessage disconnect) {
        will = Packets.reasonOf(disconnect) == Reason.SUCCESS.code() ? null : will;
        long seconds = Packets.number(Packets.propertiesOf(disconnect), MqttProperties.SESSION_EXPIRY_INTERVAL, -1);
        if (seconds >= 0 && queues.expirySeconds() > 0) {
            queues.setExpiry(Math.min(seconds, ConnectSettings.MAX_SESSION_SECONDS));
        }
    }

    /** Another connection has the same client identifier. A delayed will is due at once if that one ends the session. */
    void takenOver(boolean cleanStart) {
        if (will != null && will.delaySeconds() > 0 && queues.expirySeconds() > 0) {
            will = cleanStart ? new Will(will.publication(), 0) : null;
        }
    }

    /** Called when the connection has ended for any reason. Publishes the will, if there still is one. */
    void end() {
        Will due = will;
        will = null;
        queues.end();
        if (due != null) {
            due.publish(publishes, session, settings.clientId, queues.expirySeconds());
        }
    }

    void whenDurable(Runnable action) {
        session.whenDurable(action);
    }

    /** As on RabbitMQ, a refused filter also fails the filters after it, and closes the connection. */
    private void subscribe(MqttSubscribeMessage request) {
        if (request.payload().topicSubscriptions().isEmpty()) {
            throw Reason.PROTOCOL_ERROR.because("a SUBSCRIBE needs a topic filter");
        }
        int id = (int) Packets.number(
                request.idAndPropertiesVariableHeader().properties(), MqttProperties.SUBSCRIPTION_IDENTIFIER, 0);
        List<Integer> results = new ArrayList<>();
        MqttRefusal refusal = null;
        for (MqttTopicSubscription asked : request.payload().topicSubscriptions()) {
            FilterSubscription subscription =
                    FilterSubscription.of(Conversion.keyOf(asked.topicFilter()), asked.option(), id);
            if (refusal == null && !Utf8.fitsShortString(subscription.key())) {
                refusal = Reason.TOPIC_FILTER_INVALID.because("a topic filter may be at most 255 bytes long");
            }
            try {
                boolean isNew = refusal == null && queues.subscribe(subscription);
                RetainedHandlingPolicy handling = asked.option().retainHandling();
                if (handling == RetainedHandlingPolicy.SEND_AT_SUBSCRIBE
                        || (handling == RetainedHandlingPolicy.SEND_AT_SUBSCRIBE_IF_NOT_YET_EXISTS && isNew)) {
                    dueRetained.add(subscription);
                }
            } catch (BrokerException e) {
                refusal = reasonFor(e).because(e.replyText());
            }
            results.add(
                    refusal == null
                            ? subscription.qos()
                            : (out.isVersion5() ? refusal.reason() : Reason.UNSPECIFIED_ERROR).code());
        }

        MqttMessage answer = new MqttSubAckMessage(
                Packets.header(MqttMessageType.SUBACK), answerTo(request), new MqttSubAckPayload(results));
        if (refusal != null) {
            out.send(answer);
            throw refusal;
        }
        client.whenDeclared(() -> out.send(answer));
    }

    private void unsubscribe(MqttUnsubscribeMessage request) {
        List<Short> results = new ArrayList<>();
        for (String filter : request.payload().topics()) {
            Reason result;
            try {
                result = queues.unsubscribe(Conversion.keyOf(filter)) ? Reason.SUCCESS : Reason.NO_SUBSCRIPTION_EXISTED;
            } catch (BrokerException e) {
                result = e.code() == ReplyCode.ACCESS_REFUSED ? Reason.NOT_AUTHORIZED : Reason.UNSPECIFIED_ERROR;
            }
            results.add((short) result.code());
        }
        client.whenDeclared(() -> out.send(new MqttUnsubAckMessage(
                Packets.header(MqttMessageType.UNSUBACK),
                answerTo(request),
                new MqttUnsubAckPayload(out.isVersion5() ? results : List.of()))));
    }

    private static MqttMessageIdAndPropertiesVariableHeader answerTo(MqttMessage request) {
        return new MqttMessageIdAndPropertiesVariableHeader(Packets.idOf(request), MqttProperties.NO_PROPERTIES);
    }

    @Override
    public boolean hasRoom() {
        return out.hasRoom();
    }

    @Override
    public void deliver(String consumerTag, long deliveryTag, boolean redelivered, Message message) {
        int qos = SessionQueues.qosOf(consumerTag);
        deliveries.deliver(qos, deliveryTag, redelivered, message, queues.matching(message, qos));
    }

    @Override
    public void cancelled(String consumerTag) {
        client.vhost().services.scheduler.soon(hangUp);
    }

    @Override
    public RoutingResult routeOwn(Envelope envelope, RoutingResult route) {
        return queues.withoutLocal(envelope.message(), route);
    }

    @Override
    public void confirmed(long first, long last, boolean accepted) {
        publishes.confirmed(last - first + 1, accepted);
    }
}
