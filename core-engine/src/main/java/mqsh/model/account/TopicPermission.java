package mqsh.model.account;

import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;

/** The routing keys that a user may publish to, and bind from, one topic exchange. */
public record TopicPermission(String user, String exchange, String write, String read) {
    public static TopicPermission fromTable(FieldTable table) {
        DefinitionFields fields = new DefinitionFields(table);
        return new TopicPermission(
                fields.text("user"), fields.text("exchange", ""), fields.text("write", ""), fields.text("read", ""));
    }

    public FieldTable toTable() {
        return FieldTable.builder()
                .put("user", user)
                .put("exchange", exchange)
                .put("write", write)
                .put("read", read)
                .build();
    }
}
