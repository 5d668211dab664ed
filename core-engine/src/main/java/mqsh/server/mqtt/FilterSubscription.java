package mqsh.server.mqtt;

import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Binding;
import mqsh.mqtt.PacketCodec;

/**
 * One topic filter, as a binding of the session's queue for its QoS. MQTT 5's options are the binding's arguments, under
 * RabbitMQ's names.
 *
 * @param id the subscription identifier, or 0
 */
record FilterSubscription(String key, int qos, boolean noLocal, boolean retainAsPublished, int retainHandling, int id) {
    private static final String OPTIONS = "x-mqtt-subscription-opts";

    static FilterSubscription of(String key, MqttSubscriptionOption asked, int id) {
        return new FilterSubscription(
                key,
                Math.min(1, asked.qos().value()),
                asked.isNoLocal(),
                asked.isRetainAsPublished(),
                asked.retainHandling().value(),
                id);
    }

    /**
     * Restores a subscription from its binding. Before MQTT 5 there are no options, so such a client loses them when it
     * resumes a session.
     */
    static FilterSubscription of(Binding binding, int qos, boolean version5) {
        FieldTable options = version5 ? binding.arguments().table(OPTIONS) : FieldTable.EMPTY;
        return new FilterSubscription(
                binding.routingKey(),
                qos,
                options.flag("no-local"),
                options.flag("retain-as-published"),
                number(options, "retain-handling"),
                number(options, "id"));
    }

    /**
     * Whether this subscription changes how a message is delivered, so that the broker must know which filters matched.
     */
    boolean hasOptions() {
        return noLocal || retainAsPublished || id != 0;
    }

    Binding binding(String queue, boolean version5) {
        FieldTable options = FieldTable.builder()
                .put("id", id == 0 ? null : FieldValue.of(id))
                .put("no-local", noLocal)
                .put("qos", qos)
                .put("retain-as-published", retainAsPublished)
                .put("retain-handling", retainHandling)
                .build();
        FieldTable arguments = FieldTable.builder()
                .put(OPTIONS, options)
                .put("x-binding-key", key)
                .build();
        return new Binding(TopicMessages.EXCHANGE, queue, false, key, version5 ? arguments : FieldTable.EMPTY);
    }

    /** Any user who may bind can write these arguments, so a value outside MQTT's range is read as 0. */
    private static int number(FieldTable options, String name) {
        Long value = options.integer(name);
        return value == null || value < 0 || value > PacketCodec.MAX_PACKET_BYTES ? 0 : value.intValue();
    }
}
