package mqsh.server.mqtt;

import io.netty.handler.codec.mqtt.MqttProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.broker.service.SharedServices;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.Settlement;
import mqsh.model.Message;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;

/** Sends messages to one client, and tracks those that it has not yet acknowledged. */
final class OutgoingPublishes {
    private final ClientSession session;
    private final SharedServices services;
    private final PacketWriter out;
    private final Map<Integer, Long> tagsByPacketId = new HashMap<>();
    private int lastPacketId;

    OutgoingPublishes(ClientSession session, PacketWriter out) {
        this.session = session;
        this.services = session.client().vhost().services;
        this.out = out;
    }

    /**
     * Delivers a message from the session's queue for that QoS. A transient message goes at QoS 0 from either queue.
     */
    void deliver(int queueQos, long tag, boolean redelivered, Message message, List<FilterSubscription> matched) {
        Publication published = TopicMessages.toPublication(message, out.isVersion5(), services.timers.nowMillis());
        int qos = Math.min(queueQos, published.qos());
        boolean retain = false;
        for (FilterSubscription subscription : matched) {
            retain |= published.retain() && subscription.retainAsPublished();
            identify(published, subscription);
        }

        int packetId = qos == 0 ? 0 : nextPacketId();
        boolean alreadyOnce = qos == 0 && redelivered;
        boolean fits = alreadyOnce || out.publish(published.withFlags(qos, retain), packetId, redelivered);
        if (fits && qos > 0) {
            tagsByPacketId.put(packetId, tag);
        } else if (queueQos > 0) {
            services.scheduler.soon(() -> settle(tag, fits));
        }
    }

    /**
     * Sends the topic's retained message. As on RabbitMQ, a filter with wildcards finds none, and one without a PUBACK
     * is not sent again.
     */
    void deliverRetained(FilterSubscription subscription) {
        Message message = session.client().vhost().retained().find(subscription.key());
        if (message != null) {
            Publication published = TopicMessages.toPublication(message, out.isVersion5(), services.timers.nowMillis());
            int qos = Math.min(subscription.qos(), published.qos());
            identify(published, subscription);
            out.publish(published.withFlags(qos, true), qos == 0 ? 0 : nextPacketId(), false);
        }
    }

    /** A PUBACK with a failure dead-letters the message. */
    void acknowledged(int packetId, int reason) {
        Long tag = tagsByPacketId.remove(packetId);
        if (tag != null) {
            settle(tag, !Reason.isFailure(reason));
        }
    }

    private void settle(long tag, boolean taken) {
        if (session.client().sessions().contains(session)) {
            session.consumers().settle(tag, false, taken ? Settlement.ACKNOWLEDGE : Settlement.REJECT);
        }
    }

    private static void identify(Publication publication, FilterSubscription subscription) {
        if (subscription.id() != 0) {
            Packets.put(publication.properties(), MqttProperties.SUBSCRIPTION_IDENTIFIER, subscription.id());
        }
    }

    private int nextPacketId() {
        do {
            lastPacketId = lastPacketId % Packets.MAX_UINT16 + 1;
        } while (tagsByPacketId.containsKey(lastPacketId));
        return lastPacketId;
    }
}
