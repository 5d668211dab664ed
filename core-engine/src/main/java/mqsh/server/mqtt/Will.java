package mqsh.server.mqtt;

import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectVariableHeader;
import io.netty.handler.codec.mqtt.MqttProperties;
import mqsh.broker.access.Access;
import mqsh.broker.error.BrokerException;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.Property;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;
import org.jspecify.annotations.Nullable;

/**
 * The message that is published when a client disconnects without a normal DISCONNECT. As on RabbitMQ, a delayed will
 * waits in a queue of its own that dead-letters it, so it follows the broker's clock and survives a restart.
 */
record Will(Publication publication, long delaySeconds) {
    /** The queue outlasts its message by this much. */
    private static final long MARGIN_MILLIS = 1000;

    static @Nullable Will of(MqttConnectMessage connect, boolean version5) {
        MqttConnectVariableHeader header = connect.variableHeader();
        if (!header.isWillFlag()) {
            return null;
        }
        if (header.willQos() > 1 && version5) {
            throw Reason.QOS_NOT_SUPPORTED.because("the highest QoS is 1");
        }
        if (connect.payload().willTopic() == null) {
            throw Reason.TOPIC_NAME_INVALID.because("the will's topic is too long");
        }
        MqttProperties properties = connect.payload().willProperties();
        Publication publication = new Publication(
                connect.payload().willTopic(),
                Math.min(1, header.willQos()),
                header.isWillRetain(),
                properties,
                connect.payload().willMessageInBytes());
        // A will that could not be published is refused now, while its client can be told.
        TopicMessages.toMessage(publication, 0);
        return new Will(publication, Packets.number(properties, MqttProperties.WILL_DELAY_INTERVAL, 0));
    }

    /** Deletes the delayed will of a client that has reconnected in time. */
    static void cancel(Client client, String clientId) {
        if (client.vhost().queues().find(queueOf(clientId)) != null) {
            client.declarations().deleteQueue(queueOf(clientId), false, false);
        }
    }

    /** Publishes the will now, or after its delay or the session's expiry, whichever is shorter. */
    void publish(IncomingPublishes publishes, ClientSession session, String clientId, long sessionSeconds) {
        long delayMillis = Math.min(delaySeconds, sessionSeconds) * 1000;
        try {
            if (delayMillis == 0) {
                publishes.publish(publication, 0);
            } else {
                hold(session, clientId, delayMillis);
            }
        } catch (BrokerException refused) {
            // The user may not publish it, or a limit is reached, and nobody is left to tell.
        }
    }

    private void hold(ClientSession session, String clientId, long delayMillis) {
        VirtualHost vhost = session.client().vhost();
        Message message = TopicMessages.toMessage(publication, vhost.services.timers.nowMillis() + delayMillis);
        session.client().checkTopic(Access.Right.WRITE, message.exchange(), message.routingKey());
        FieldTable arguments = FieldTable.builder()
                .put(QueueArgument.MESSAGE_TTL.argument(), delayMillis)
                .put(QueueArgument.EXPIRES.argument(), delayMillis + MARGIN_MILLIS)
                .put(QueueArgument.DEAD_LETTER_EXCHANGE.argument(), message.exchange())
                .put(QueueArgument.DEAD_LETTER_ROUTING_KEY.argument(), message.routingKey())
                .put(QueueArgument.QUEUE_TYPE.argument(), "classic")
                .build();
        session.client().declarations().declareQueue(QueueDefinition.durable(queueOf(clientId), arguments));
        Message held = message.withAddress("", queueOf(clientId))
                .withProperties(
                        message.properties().without(Property.EXPIRATION).withPersistent(true));
        session.publisher().publish(held, false);
    }

    private static String queueOf(String clientId) {
        return "mqtt-will-" + clientId;
    }
}
