package mqsh.model;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a definition as leniently as RabbitMQ does. Each error names the field. */
public record DefinitionFields(FieldTable table) {

    public String text(String name) {
        if (present(name) == null) {
            throw new InvalidValueException("'" + name + "' is missing");
        }
        return text(name, "");
    }

    public String text(String name, String absent) {
        FieldValue value = present(name);
        if (value != null && !(value instanceof FieldValue.Text)) {
            throw wrong(name, "text", value);
        }
        return value == null ? absent : value.toString();
    }

    public boolean flag(String name, boolean absent) {
        FieldValue value = present(name);
        if (value == null) {
            return absent;
        }
        return switch (value.toString()) {
            case "true" -> true;
            case "false" -> false;
            default -> throw wrong(name, "true or false", value);
        };
    }

    public long integer(String name, long absent) {
        FieldValue value = present(name);
        if (value instanceof FieldValue.Integral number) {
            return number.value();
        }
        if (value != null) {
            throw wrong(name, "a whole number", value);
        }
        return absent;
    }

    /** Older RabbitMQ versions write an empty table as {@code []}. */
    public FieldTable table(String name) {
        FieldValue value = present(name);
        if (value instanceof FieldTable nested) {
            return nested;
        }
        if (value == null
                || (value instanceof FieldValue.Array array && array.values().isEmpty())) {
            return FieldTable.EMPTY;
        }
        throw wrong(name, "an object", value);
    }

    /** An array of texts, or one text with commas. */
    public List<String> words(String name) {
        return table.get(name) instanceof FieldValue.Array array
                ? array.texts()
                : Arrays.stream(text(name, "").split(","))
                        .map(String::strip)
                        .filter(word -> !word.isEmpty())
                        .toList();
    }

    private @Nullable FieldValue present(String name) {
        FieldValue value = table.get(name);
        return value == FieldValue.None.VOID ? null : value;
    }

    private static InvalidValueException wrong(String name, String wanted, FieldValue value) {
        return new InvalidValueException("'" + name + "' must be " + wanted + ", not '" + value + "'");
    }
}
