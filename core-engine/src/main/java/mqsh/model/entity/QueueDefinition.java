package mqsh.model.entity;

import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;

/** A queue as it was declared. */
public record QueueDefinition(
        String name, boolean durable, boolean exclusive, boolean autoDelete, FieldTable arguments) {

    /** As a queue's type, or a virtual host's default one, it means that none is set. */
    public static final String DEFAULT_TYPE = "undefined";

    public static QueueDefinition durable(String name, FieldTable arguments) {
        return new QueueDefinition(name, true, false, false, arguments);
    }

    /** An exclusive, auto-delete queue. An empty name asks the broker for one. */
    public static QueueDefinition temporary(String name) {
        return new QueueDefinition(name, false, true, true, FieldTable.EMPTY);
    }

    public static QueueDefinition fromTable(FieldTable table) {
        DefinitionFields fields = new DefinitionFields(table);
        return new QueueDefinition(
                fields.text("name"),
                fields.flag("durable", true),
                fields.flag("exclusive", false),
                fields.flag("auto_delete", false),
                fields.table("arguments"));
    }

    /** The form in a definitions file, which holds no exclusive queues. */
    public FieldTable toTable() {
        return FieldTable.builder()
                .put("name", name)
                .put("durable", durable)
                .put("auto_delete", autoDelete)
                .put("arguments", arguments)
                .build();
    }

    /** {@code classic}, {@code quorum}, {@code stream}, or whatever else was asked for. */
    public String type() {
        String type = arguments.text(QueueArgument.QUEUE_TYPE.argument());
        return type == null || type.equals(DEFAULT_TYPE) ? "classic" : type;
    }

    public boolean isQuorum() {
        return type().equals("quorum");
    }

    public boolean isStream() {
        return type().equals("stream");
    }

    public QueueDefinition withArguments(FieldTable changed) {
        return new QueueDefinition(name, durable, exclusive, autoDelete, changed);
    }

    public QueueDefinition withName(String newName) {
        return new QueueDefinition(newName, durable, exclusive, autoDelete, arguments);
    }
}
