package mqsh.topology;

import java.util.Map;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.account.PasswordHash;
import mqsh.model.account.SecretPatterns;
import mqsh.model.account.User;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Parameter;

/** Takes passwords out of definitions: those of users, and those in the URIs and fields of shovels and the like. */
public final class SecretRemoval {
    private SecretRemoval() {}

    public static Definitions without(Definitions definitions) {
        Definitions.Builder open = Definitions.builder().header(definitions.header());
        Section.ALL.forEach(section -> copy(definitions, section, open));
        return open.build();
    }

    static boolean areIn(FieldValue value) {
        return !without(value).equals(value);
    }

    static Parameter without(Parameter parameter) {
        return new Parameter(parameter.component(), parameter.name(), without(parameter.value()));
    }

    private static <T> void copy(Definitions definitions, Section<T> section, Definitions.Builder open) {
        for (Item<T> item : definitions.items(section)) {
            if (item.value() instanceof User user) {
                User locked =
                        new User(user.name(), new PasswordHash(user.password().algorithm(), ""), user.tags());
                open.add(Section.USERS, new Item<>("", locked, item.extras().with("password", null), item.position()));
            } else if (item.value() instanceof Parameter parameter) {
                open.add(
                        section.belongsToVhost() ? Section.PARAMETERS : Section.GLOBAL_PARAMETERS,
                        new Item<>(item.vhost(), without(parameter), item.extras(), item.position()));
            } else {
                open.add(section, item);
            }
        }
    }

    private static FieldValue without(FieldValue value) {
        if (value instanceof FieldTable table) {
            FieldTable.Builder open = FieldTable.builder();
            for (Map.Entry<String, FieldValue> field : table.entries().entrySet()) {
                if (!SecretPatterns.isSecretField(field.getKey())) {
                    open.put(field.getKey(), without(field.getValue()));
                }
            }
            return open.build();
        }
        if (value instanceof FieldValue.Array array) {
            return new FieldValue.Array(
                    array.values().stream().map(SecretRemoval::without).toList());
        }
        if (value instanceof FieldValue.Text text) {
            return FieldValue.of(SecretPatterns.removedFromUrl(text.value()));
        }
        return value;
    }
}
