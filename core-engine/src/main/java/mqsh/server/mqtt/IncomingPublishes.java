package mqsh.server.mqtt;

import io.netty.handler.codec.mqtt.MqttProperties;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import mqsh.broker.session.ClientSession;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.Message;
import mqsh.mqtt.Conversion;
import mqsh.mqtt.PacketCodec.Packet;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;

/**
 * Handles one client's PUBLISH packets. A PUBACK is sent once the message is on disk, both in its queues and as a
 * retained message.
 */
final class IncomingPublishes {
    private static final class Answer {
        /** 0 for a message at QoS 0, which the session confirms like any other but which gets no PUBACK. */
        final int packetId;

        Reason reason = Reason.SUCCESS;
        boolean awaitsRetaining;

        Answer(int packetId) {
            this.packetId = packetId;
        }
    }

    private static final Answer NONE = new Answer(0);

    private final ClientSession session;
    private final VirtualHost vhost;
    private final PacketWriter out;
    private final Map<Long, String> aliases = new HashMap<>();

    /** One for each publish that the session has yet to confirm. */
    private final ArrayDeque<Answer> unconfirmed = new ArrayDeque<>();

    private final BitSet unanswered = new BitSet();

    IncomingPublishes(ClientSession session, PacketWriter out) {
        this.session = session;
        this.vhost = session.client().vhost();
        this.out = out;
    }

    /** Whether the message only deletes a retained one. That frees memory, so an alarm must not block it. */
    boolean clearsRetained(Publication publication) {
        return publication.retain()
                && publication.body().length == 0
                && vhost.retained().has(Conversion.keyOf(publication.topic()));
    }

    void handle(Packet packet, Publication given) {
        if (given.qos() > 1 && out.isVersion5()) {
            throw Reason.QOS_NOT_SUPPORTED.because("the highest QoS is 1");
        }
        Publication publication = withTopic(given);
        int packetId = given.qos() == 0 ? 0 : packet.publishId();
        // A client that sends a message again while it awaits the answer gets that one answer.
        if (packetId == 0 || !unanswered.get(packetId)) {
            publish(publication, packetId);
        }
    }

    /** {@code packetId} is 0 where no PUBACK is due. */
    void publish(Publication publication, int packetId) {
        Message message = TopicMessages.toMessage(publication, vhost.services.timers.nowMillis());
        if (packetId != 0 && !session.isConfirming()) {
            session.selectConfirms();
        }
        PublishOutcome outcome = session.publisher().publish(message, packetId != 0);
        Answer answer = packetId == 0 ? NONE : new Answer(packetId);
        if (session.isConfirming()) {
            unconfirmed.add(answer);
        }
        boolean retains = publication.retain() && outcome != PublishOutcome.REFUSED;
        if (packetId != 0) {
            unanswered.set(packetId);
            answer.reason = outcome == PublishOutcome.UNROUTABLE ? Reason.NO_MATCHING_SUBSCRIBERS : Reason.SUCCESS;
            answer.awaitsRetaining = retains;
        }
        if (retains) {
            retain(message);
            if (packetId != 0) {
                session.whenDurable(() -> send(answer));
            }
        }
    }

    void confirmed(long count, boolean accepted) {
        for (long left = count; left > 0 && !unconfirmed.isEmpty(); left--) {
            Answer answer = unconfirmed.remove();
            if (answer.packetId != 0) {
                answer.reason = accepted ? answer.reason : Reason.QUOTA_EXCEEDED;
                if (!answer.awaitsRetaining) {
                    send(answer);
                }
            }
        }
    }

    private void retain(Message message) {
        if (message.body().length == 0) {
            vhost.retained().remove(message.routingKey());
        } else {
            vhost.retained().put(message);
        }
    }

    /** Before MQTT 5 a PUBACK always means success, so a refused message gets none. */
    private void send(Answer answer) {
        unanswered.clear(answer.packetId);
        if (out.isVersion5() || !Reason.isFailure(answer.reason.code())) {
            out.send(Packets.puback(answer.packetId, answer.reason));
        }
    }

    private Publication withTopic(Publication given) {
        long alias = Packets.number(given.properties(), MqttProperties.TOPIC_ALIAS, -1);
        if (alias < 0) {
            return given;
        }
        if (alias == 0 || alias > ConnectSettings.TOPIC_ALIASES) {
            throw Reason.TOPIC_ALIAS_INVALID.because("a topic alias is from 1 to " + ConnectSettings.TOPIC_ALIASES);
        }
        if (!given.topic().isEmpty()) {
            aliases.put(alias, given.topic());
            return given;
        }
        String topic = aliases.get(alias);
        if (topic == null) {
            throw Reason.PROTOCOL_ERROR.because("no topic has the alias " + alias);
        }
        return given.withTopic(topic);
    }
}
