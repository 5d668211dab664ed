package mqsh.model;

/** A runtime parameter, such as a shovel or a federation upstream. A global one has no component. */
public record Parameter(String component, String name, FieldValue value) {
    public static Parameter fromTable(FieldTable table) {
        Fields fields = new Fields(table);
        FieldValue value = table.get("value");
        return new Parameter(
                fields.text("component", ""), fields.text("name"), value == null ? FieldValue.None.VOID : value);
    }

    public FieldTable toTable() {
        return FieldTable.builder()
                .put("component", component.isEmpty() ? null : component)
                .put("name", name)
                .put("value", value)
                .build();
    }
}
