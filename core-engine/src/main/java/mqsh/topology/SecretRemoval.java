package mqsh.topology;

import java.util.Map;
import java.util.stream.Stream;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.account.PasswordHash;
import mqsh.model.account.SecretPatterns;
import mqsh.model.account.User;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Parameter;
import org.jspecify.annotations.Nullable;

/** Takes passwords out of definitions: those of users, and those in the URIs and fields of shovels and the like. */
public final class SecretRemoval {
    private SecretRemoval() {}

    public static Definitions without(Definitions definitions) {
        Definitions.Builder open = Definitions.builder().header(definitions.header());
        Section.ALL.forEach(section -> copy(definitions, section, open));
        return open.build();
    }

    /**
     * Fills the secrets that {@code wanted} lacks, as an export does, from the {@code old} value. A password is copied
     * only if its URI is unchanged, so that it never goes to another host.
     */
    public static FieldValue restored(FieldValue wanted, @Nullable FieldValue old) {
        if (wanted instanceof FieldTable table && old instanceof FieldTable oldTable) {
            FieldTable.Builder whole = FieldTable.builder();
            table.entries().forEach((name, value) -> whole.put(name, restored(value, oldTable.get(name))));
            boolean sameHosts = table.entries().entrySet().stream()
                    .filter(field -> field.getValue().toString().contains("://"))
                    .allMatch(field -> without(field.getValue())
                            .equals(without(oldTable.entries().getOrDefault(field.getKey(), FieldTable.EMPTY))));
            oldTable.entries().forEach((name, value) -> {
                if (sameHosts && SecretPatterns.isSecretField(name) && table.get(name) == null) {
                    whole.put(name, value);
                }
            });
            return whole.build();
        }
        if (wanted instanceof FieldValue.Array array) {
            return new FieldValue.Array(
                    array.values().stream().map(value -> restored(value, old)).toList());
        }
        Stream<FieldValue> earlier =
                old instanceof FieldValue.Array array ? array.values().stream() : Stream.ofNullable(old);
        return earlier.filter(value -> without(value).equals(wanted))
                .findFirst()
                .orElse(wanted);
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

    public static FieldValue without(FieldValue value) {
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
