package mqsh.model.entity;

import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.PublicApi;

/** A binding from an exchange to a queue or to another exchange. Its arguments are kept in canonical form. */
@PublicApi
public record Binding(String source, String destination, boolean toExchange, String routingKey, FieldTable arguments) {

    public Binding {
        arguments = arguments.canonical();
    }

    public static Binding toQueue(String source, String queue, String routingKey) {
        return new Binding(source, queue, false, routingKey, FieldTable.EMPTY);
    }

    public static Binding fromTable(FieldTable table) {
        DefinitionFields fields = new DefinitionFields(table);
        String type = fields.text("destination_type", "queue");
        if (!type.equals("queue") && !type.equals("exchange")) {
            throw new InvalidValueException("'destination_type' must be queue or exchange, not '" + type + "'");
        }
        return new Binding(
                fields.text("source"),
                fields.text("destination"),
                type.equals("exchange"),
                fields.text("routing_key", ""),
                fields.table("arguments"));
    }

    public FieldTable toTable() {
        return FieldTable.builder()
                .put("source", source)
                .put("destination", destination)
                .put("destination_type", destinationType())
                .put("routing_key", routingKey)
                .put("arguments", arguments)
                .build();
    }

    public String destinationType() {
        return toExchange ? "exchange" : "queue";
    }
}
