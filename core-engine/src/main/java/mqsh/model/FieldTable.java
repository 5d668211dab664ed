package mqsh.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Named values, in the order they were given. Order plays no part in equality. */
@PublicApi
public record FieldTable(Map<String, FieldValue> entries) implements FieldValue {
    public static final FieldTable EMPTY = new FieldTable(Map.of());

    public FieldTable {
        entries = Collections.unmodifiableMap(new LinkedHashMap<>(entries));
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return builder().putAll(this);
    }

    @Override
    public FieldType type() {
        return FieldType.TABLE;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    public @Nullable FieldValue get(String name) {
        return entries.get(name);
    }

    /** The value if it is text, else null. */
    public @Nullable String text(String name) {
        return get(name) instanceof Text text ? text.value() : null;
    }

    /** The value if it is an integer, else null. */
    public @Nullable Long integer(String name) {
        return get(name) instanceof Integral number ? number.value() : null;
    }

    /** Whether the value is the boolean true. */
    public boolean flag(String name) {
        return get(name) instanceof Bool flag && flag.value();
    }

    /** The value if it is a table, else an empty one. */
    public FieldTable table(String name) {
        return get(name) instanceof FieldTable table ? table : EMPTY;
    }

    /** A copy with the value set, or removed if it is null. */
    public FieldTable with(String name, @Nullable FieldValue value) {
        return toBuilder().put(name, value).build();
    }

    /** Also sorts the entries by name. */
    @Override
    public FieldTable canonical() {
        if (isEmpty()) {
            return EMPTY;
        }
        Map<String, FieldValue> sorted = new TreeMap<>();
        entries.forEach((name, value) -> sorted.put(name, value.canonical()));
        return new FieldTable(sorted);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof FieldTable table && entries.equals(table.entries);
    }

    @Override
    public int hashCode() {
        return entries.hashCode();
    }

    @Override
    public String toString() {
        return entries.toString();
    }

    /** Putting null removes the name. */
    public static final class Builder {
        private final Map<String, FieldValue> entries = new LinkedHashMap<>();

        private Builder() {}

        public Builder put(String name, @Nullable FieldValue value) {
            if (value == null) {
                entries.remove(name);
            } else {
                entries.put(name, value);
            }
            return this;
        }

        public Builder put(String name, @Nullable String text) {
            return put(name, text == null ? null : FieldValue.of(text));
        }

        public Builder put(String name, long number) {
            return put(name, FieldValue.of(number));
        }

        public Builder put(String name, boolean flag) {
            return put(name, FieldValue.of(flag));
        }

        public Builder putAll(FieldTable table) {
            entries.putAll(table.entries);
            return this;
        }

        public FieldTable build() {
            return new FieldTable(entries);
        }
    }
}
