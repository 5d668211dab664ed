package mqsh.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.account.User;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.Parameter;
import mqsh.model.entity.QueueDefinition;
import org.jspecify.annotations.Nullable;

/** Compares entries of definitions. The order of fields and values that only repeat a default are ignored. */
public final class EntryComparison {
    private record Identity(String vhost, Object names) {}

    private EntryComparison() {}

    /** A key that is equal for two entries if they define the same queue, exchange, user or the like. */
    public static <T> Object identity(Section<T> section, Item<T> item) {
        return new Identity(
                item.vhost(), item.value() instanceof Binding ? item.value() : section.namesOf(item.value()));
    }

    /**
     * Each difference in words, such as {@code arguments.x-max-length: 5 -> 10}, and never with a secret's value. A
     * secret that the second entry leaves out, as an export does, is no difference.
     */
    public static <T> List<String> differences(Section<T> section, Item<T> before, Item<T> after) {
        List<String> differences = new ArrayList<>();
        compare("", comparable(section, before.value()), comparable(section, after.value()), differences);
        if (section.equals(Section.VHOSTS)) {
            // A file may leave the default out, and an old broker lacks the setting, so both sides must state it.
            String old = QueueTypes.statedIn(before.extras());
            String changed = QueueTypes.defaultIn(after.extras());
            if (old != null && changed != null && !old.equals(changed)) {
                differences.add("default_queue_type: " + old + " -> " + changed);
            }
        } else if (before.value() instanceof User old && after.value() instanceof User changed) {
            String password = after.extras().text("password");
            boolean same = password != null
                    ? old.password().matches(password)
                    : changed.password().base64().isEmpty()
                            || changed.password().equals(old.password());
            if (!same) {
                differences.add("password");
            }
            // As with the password, an entry without limits says nothing about them.
            if (after.extras().get("limits") != null) {
                compare("limits.", before.limits(), after.limits(), differences);
            }
        } else if (differences.isEmpty()
                && before.value() instanceof Parameter old
                && after.value() instanceof Parameter changed
                && !SecretRemoval.restored(changed.value(), old.value())
                        .canonical()
                        .equals(old.value().canonical())) {
            differences.add("a password");
        }
        return differences;
    }

    private static <T> FieldTable comparable(Section<T> section, T value) {
        if (value instanceof QueueDefinition queue) {
            return QueueTypes.withoutClassic(queue).toTable();
        }
        if (value instanceof User user) {
            return FieldTable.builder()
                    .put("tags", FieldValue.ofTexts(List.copyOf(new TreeSet<>(user.tags()))))
                    .build();
        }
        return value instanceof Parameter parameter
                ? SecretRemoval.without(parameter).toTable()
                : section.fieldsOf(value);
    }

    private static void compare(String prefix, FieldTable before, FieldTable after, List<String> differences) {
        Set<String> names = new TreeSet<>(before.entries().keySet());
        names.addAll(after.entries().keySet());
        for (String name : names) {
            FieldValue old = canonical(before.get(name));
            FieldValue changed = canonical(after.get(name));
            if (old instanceof FieldTable oldTable && changed instanceof FieldTable changedTable) {
                compare(prefix + name + ".", oldTable, changedTable, differences);
            } else if (!Objects.equals(old, changed)) {
                differences.add(prefix + name + ": " + show(old) + " -> " + show(changed));
            }
        }
    }

    private static @Nullable FieldValue canonical(@Nullable FieldValue value) {
        return value == null ? null : value.canonical();
    }

    private static String show(@Nullable FieldValue value) {
        return value == null ? "(not set)" : TopologyPhrases.value(value);
    }
}
