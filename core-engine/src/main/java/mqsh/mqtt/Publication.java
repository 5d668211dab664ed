package mqsh.mqtt;

import io.netty.handler.codec.mqtt.MqttProperties;

/** What a PUBLISH or a will carries. The body is shared, so nobody may change it. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Publication(String topic, int qos, boolean retain, MqttProperties properties, byte[] body) {
    public Publication withTopic(String other) {
        return new Publication(other, qos, retain, properties, body);
    }

    public Publication withFlags(int otherQos, boolean otherRetain) {
        return new Publication(topic, otherQos, otherRetain, properties, body);
    }
}
