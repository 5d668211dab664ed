package mqsh.server;

import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption.RetainedHandlingPolicy;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.util.List;
import mqsh.model.FieldWriter;
import mqsh.mqtt.PacketCodec;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;
import mqsh.testing.Clients;
import mqsh.testing.FuzzTarget;
import mqsh.testing.RawMqtt;

class MqttFuzzTest implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return List.of(
                conversation(RawMqtt.client("c").username("/:guest").password(Clients.utf8("guest"))),
                conversation(RawMqtt.lasting("c", 60)),
                conversation(RawMqtt.client("c").protocolVersion(MqttVersion.MQTT_3_1_1)),
                conversation(RawMqtt.lasting("c", 0).protocolVersion(MqttVersion.MQTT_3_1)));
    }

    private static byte[] conversation(MqttMessageBuilders.ConnectBuilder connect) {
        MqttProperties properties = RawMqtt.number(MqttProperties.PUBLICATION_EXPIRY_INTERVAL, 5);
        Packets.put(properties, MqttProperties.TOPIC_ALIAS, 1);
        Packets.put(properties, MqttProperties.RESPONSE_TOPIC, "r.s");
        properties.add(new MqttProperties.BinaryProperty(MqttProperties.CORRELATION_DATA, new byte[] {0, -1}));
        properties.add(new MqttProperties.UserProperty("k", "1"));
        properties.add(new MqttProperties.UserProperty("k", "2"));

        PacketCodec codec = new PacketCodec(1000, 1000);
        FieldWriter out = new FieldWriter();
        codec.write(
                connect.willFlag(true)
                        .willTopic("a/w")
                        .willMessage(new byte[1])
                        .willProperties(RawMqtt.number(MqttProperties.WILL_DELAY_INTERVAL, 5))
                        .build(),
                out);
        codec.writeHead(new Publication("a/b", 1, true, properties, new byte[2]), 1, false, 1000, out);
        out.bytes(new byte[2]);
        codec.write(
                MqttMessageBuilders.subscribe()
                        .messageId(2)
                        .properties(RawMqtt.number(MqttProperties.SUBSCRIPTION_IDENTIFIER, 3))
                        .addSubscription(MqttQoS.AT_LEAST_ONCE, "a/b")
                        .addSubscription(
                                "+/#",
                                new MqttSubscriptionOption(
                                        MqttQoS.AT_MOST_ONCE, true, true, RetainedHandlingPolicy.SEND_AT_SUBSCRIBE))
                        .build(),
                out);
        codec.writeHead(new Publication("a/b", 1, false, properties, new byte[0]), 3, false, 1000, out);
        codec.write(Packets.puback(2, Reason.UNSPECIFIED_ERROR), out);
        codec.write(
                MqttMessageBuilders.unsubscribe()
                        .messageId(4)
                        .addTopicFilter("a/b")
                        .build(),
                out);
        codec.write(MqttMessage.PINGREQ, out);
        codec.write(
                Packets.disconnect(Reason.UNSPECIFIED_ERROR, RawMqtt.number(MqttProperties.SESSION_EXPIRY_INTERVAL, 9)),
                out);
        return out.toBytes();
    }

    @Override
    public void accept(byte[] input) {
        PortFuzzing.converse(Protocol.MQTT, input);
    }
}
