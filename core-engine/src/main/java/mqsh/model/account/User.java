package mqsh.model.account;

import java.util.List;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;

/** A login, with the tags that decide what it may do in the management API. */
public record User(String name, PasswordHash password, List<String> tags) {
    public static final String ADMINISTRATOR = "administrator";

    public User {
        tags = List.copyOf(tags);
    }

    public static User administrator(String name, String password) {
        return new User(name, PasswordHash.of(password), List.of(ADMINISTRATOR));
    }

    /** Takes {@code password} or {@code password_hash}, and tags as an array or as text with commas. */
    public static User fromTable(FieldTable table) {
        DefinitionFields fields = new DefinitionFields(table);
        String password = table.text("password");
        return new User(
                fields.text("name"),
                password != null
                        ? PasswordHash.of(password)
                        : new PasswordHash(
                                fields.text("hashing_algorithm", PasswordHash.DEFAULT_ALGORITHM),
                                fields.text("password_hash", "")),
                fields.words("tags"));
    }

    public FieldTable toTable() {
        return FieldTable.builder()
                .put("name", name)
                .put("password_hash", password.base64())
                .put("hashing_algorithm", password.algorithm())
                .put("tags", FieldValue.ofTexts(tags))
                .build();
    }
}
