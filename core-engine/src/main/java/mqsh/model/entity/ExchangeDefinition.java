package mqsh.model.entity;

import java.util.List;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.PublicApi;

/** An exchange as it was declared. The type is text, because a file may name any plugin's. */
@PublicApi
public record ExchangeDefinition(
        String name, String type, boolean durable, boolean autoDelete, boolean internal, FieldTable arguments) {

    public static final String ALTERNATE_EXCHANGE = "alternate-exchange";

    /** The exchange that carries the topics of STOMP, MQTT and mqsh's own commands. */
    public static final String AMQ_TOPIC = "amq.topic";

    /** The exchanges that every virtual host has. */
    public static final List<ExchangeDefinition> BUILT_IN = List.of(
            durable("", "direct"),
            durable("amq.direct", "direct"),
            durable("amq.fanout", "fanout"),
            durable("amq.headers", "headers"),
            durable("amq.match", "headers"),
            new ExchangeDefinition("amq.rabbitmq.trace", "topic", true, false, true, FieldTable.EMPTY),
            durable(AMQ_TOPIC, "topic"));

    public static ExchangeDefinition durable(String name, String type) {
        return new ExchangeDefinition(name, type, true, false, false, FieldTable.EMPTY);
    }

    public static ExchangeDefinition fromTable(FieldTable table) {
        DefinitionFields fields = new DefinitionFields(table);
        return new ExchangeDefinition(
                fields.text("name"),
                fields.text("type", "direct"),
                fields.flag("durable", true),
                fields.flag("auto_delete", false),
                fields.flag("internal", false),
                fields.table("arguments"));
    }

    public FieldTable toTable() {
        return FieldTable.builder()
                .put("name", name)
                .put("type", type)
                .put("durable", durable)
                .put("auto_delete", autoDelete)
                .put("internal", internal)
                .put("arguments", arguments)
                .build();
    }

    /** Whether the name is one that only the broker may create or delete. */
    public boolean isReserved() {
        return name.isEmpty() || name.startsWith("amq.");
    }
}
