package mqsh.model.account;

import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;

/** What a user may do in one virtual host, as three regular expressions over names. An empty one allows nothing. */
public record Permission(String user, String vhost, String configure, String write, String read) {

    public static Permission full(String user, String vhost) {
        return new Permission(user, vhost, ".*", ".*", ".*");
    }

    public static Permission fromTable(FieldTable table) {
        DefinitionFields fields = new DefinitionFields(table);
        return new Permission(
                fields.text("user"),
                fields.text("vhost"),
                fields.text("configure"),
                fields.text("write"),
                fields.text("read"));
    }

    public FieldTable toTable() {
        return FieldTable.builder()
                .put("user", user)
                .put("vhost", vhost)
                .put("configure", configure)
                .put("write", write)
                .put("read", read)
                .build();
    }
}
