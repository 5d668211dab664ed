package mqsh.model.account;

import mqsh.model.FieldTable;
import mqsh.model.Fields;

/** The routing keys that a user may publish to, and bind from, one topic exchange. */
public record TopicPermission(String user, String exchange, String write, String read) {
    public static TopicPermission fromTable(FieldTable table) {
        Fields fields = new Fields(table);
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
