package mqsh.model.policy;

import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;

/** Settings for the queues or exchanges whose names the pattern finds. Operator policies have the same shape. */
public record Policy(String name, String pattern, String applyTo, long priority, FieldTable definition) {

    /** Exports hold an operator policy as a parameter, with these fields under {@code value}. */
    public static Policy fromTable(FieldTable table) {
        DefinitionFields outer = new DefinitionFields(table);
        DefinitionFields fields = table.get("value") instanceof FieldTable value ? new DefinitionFields(value) : outer;
        return new Policy(
                outer.text("name"),
                fields.text("pattern"),
                fields.text("apply-to", "all"),
                fields.integer("priority", 0),
                fields.table("definition"));
    }

    public FieldTable toTable() {
        return FieldTable.builder()
                .put("name", name)
                .put("pattern", pattern)
                .put("apply-to", applyTo)
                .put("definition", definition)
                .put("priority", priority)
                .build();
    }
}
