package mqsh.model;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** Field values as people write and read them, on the command line and on the broker's page. */
public final class FieldText {
    private FieldText() {}

    /** Parses a single value. Arrays and tables are refused, because users write those as JSON. */
    public static FieldValue parse(FieldType type, String text) {
        try {
            return switch (type) {
                case STRING -> FieldValue.of(text);
                case BOOL -> FieldValue.of(bool(text));
                case BYTE, UBYTE, SHORT, USHORT, INT, UINT, LONG -> new FieldValue.Integral(type, Long.parseLong(text));
                case FLOAT -> new FieldValue.Floating(type, Float.parseFloat(text));
                case DOUBLE -> new FieldValue.Floating(type, Double.parseDouble(text));
                case DECIMAL -> new FieldValue.Decimal(new BigDecimal(text));
                case TIMESTAMP -> new FieldValue.Timestamp(seconds(text));
                case BYTES -> new FieldValue.Binary(type, Base64.getDecoder().decode(text));
                case ARRAY, TABLE -> throw new IllegalArgumentException(text);
                case VOID -> FieldValue.None.VOID;
            };
        } catch (IllegalArgumentException | DateTimeParseException e) {
            String form = switch (type) {
                case BOOL -> ": write true or false";
                case BYTES -> ": write them in Base64";
                case TIMESTAMP -> ": write now, seconds since 1970, or a time such as 2030-01-31T12:00:00Z";
                default -> "";
            };
            throw new InvalidValueException("'" + text + "' does not fit the type " + type.label() + form);
        }
    }

    private static boolean bool(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(text);
        }
        return Boolean.parseBoolean(text);
    }

    private static long seconds(String text) {
        if (text.equals("now")) {
            return Instant.now().getEpochSecond();
        }
        return text.matches("-?\\d+")
                ? Long.parseLong(text)
                : Instant.parse(text).getEpochSecond();
    }

    /**
     * The value for display: a timestamp as a date, and multi-line text or an array of tables as several lines. The
     * text is not escaped.
     */
    public static List<String> lines(FieldValue value) {
        if (value instanceof FieldValue.Array array && array.values().stream().anyMatch(FieldTable.class::isInstance)) {
            return array.values().stream().map(FieldText::inline).toList();
        }
        return value instanceof FieldValue.Text text && text.value().lines().count() > 1
                ? text.value().lines().toList()
                : List.of(inline(value));
    }

    private static String inline(FieldValue value) {
        if (value instanceof FieldValue.Timestamp time && time.epochSeconds() >>> 33 == 0) {
            return Instant.ofEpochSecond(time.epochSeconds()).toString();
        }
        if (value instanceof FieldValue.Array array) {
            return array.values().stream().map(FieldText::inline).collect(Collectors.joining(", ", "[", "]"));
        }
        return value instanceof FieldTable table
                ? table.entries().entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + inline(entry.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"))
                : value.toString();
    }
}
