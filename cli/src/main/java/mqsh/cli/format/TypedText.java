package mqsh.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldTable;
import mqsh.model.FieldText;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;

/** {@code name=text} and {@code name:type=value}, as {@code -H} and {@code --arg} take them. */
public final class TypedText {
    private static final String TYPES =
            "string, int, long, double, bool, json, byte, ubyte, short, ushort, uint, float, decimal, timestamp, bytes, void";

    private TypedText() {}

    /** Values without a type are text. */
    public static FieldTable table(String option, List<String> pairs) {
        return pairs.isEmpty() ? FieldTable.EMPTY : table(option, pairs, (name, text) -> FieldValue.of(text));
    }

    /**
     * Parses the pairs, and lets the caller choose the default type.
     *
     * @param untyped makes the value of a pair that names no type
     */
    public static FieldTable table(String option, List<String> pairs, BiFunction<String, String, FieldValue> untyped) {
        FieldTable.Builder table = FieldTable.builder();
        Map<String, String> given = new HashMap<>();
        for (String pair : pairs) {
            int equals = pair.indexOf('=');
            int colon = pair.lastIndexOf(':', equals);
            if (equals <= 0 || colon == 0) {
                throw new UsageException(option + " takes name=value or name:type=value, not '" + pair + "'");
            }
            String name = pair.substring(0, colon < 0 ? equals : colon);
            String text = pair.substring(equals + 1);
            if (!given.computeIfAbsent(name, unused -> pair).equals(pair)) {
                throw new UsageException(
                        option + " gives '" + name + "' twice. Keep one, or write a list: " + name + ":json=[1,2]");
            }
            if (name.getBytes(UTF_8).length > FieldWriter.MAX_SHORT_STRING_BYTES) {
                throw new UsageException(
                        option + ": a name may have at most " + FieldWriter.MAX_SHORT_STRING_BYTES + " bytes");
            }
            try {
                table.put(name, colon < 0 ? untyped.apply(name, text) : value(pair.substring(colon + 1, equals), text));
            } catch (Failure failure) {
                throw failure.at(option + " " + name);
            }
        }
        return table.build();
    }

    public static FieldValue value(String type, String text) {
        if (type.equalsIgnoreCase("json")) {
            return TypedJson.parse(text);
        }
        return value(
                FieldType.labelled(type.equalsIgnoreCase("boolean") ? "bool" : type)
                        .orElseThrow(() -> new UsageException("unknown type '" + type + "'. Choose from " + TYPES
                                + "; after a name that has a colon, write :string")),
                text);
    }

    public static FieldValue value(FieldType type, String text) {
        try {
            return type == FieldType.ARRAY || type == FieldType.TABLE
                    ? TypedJson.parse(text)
                    : FieldText.parse(type, text);
        } catch (InvalidValueException e) {
            throw new UsageException(e.getMessage(), e);
        }
    }
}
