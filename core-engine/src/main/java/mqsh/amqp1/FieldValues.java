package mqsh.amqp1;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.Utf8;
import org.apache.qpid.protonj2.types.UnsignedByte;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.UnsignedShort;
import org.jspecify.annotations.Nullable;

/** Converts between AMQP 1.0 values and the values of headers and arguments, by RabbitMQ's rules. */
public final class FieldValues {
    private static final int MAX_TEXT_BYTES = 4096;

    private FieldValues() {}

    /** Whether it is a text so long that RabbitMQ makes binary data of it. */
    public static boolean isLongText(@Nullable FieldValue value) {
        return value instanceof FieldValue.Text text && text.bytes().length > MAX_TEXT_BYTES;
    }

    /** Null for what a header cannot hold: a described value, a decimal, a character, or one that nests too deep. */
    public static @Nullable FieldValue toField(Encoded value) {
        return toField(value, 0);
    }

    /** Whether a header holds the same value, though perhaps of a wider type. */
    public static boolean isExact(Encoded value) {
        Object scalar = value.scalar();
        if (scalar instanceof Long millis && value.code() == Encoded.TIMESTAMP) {
            return millis % 1000 == 0;
        }
        return scalar instanceof UnsignedLong number ? number.longValue() >= 0 : toField(value) != null;
    }

    /** Converts a map, and leaves out the entries that a table cannot hold. */
    public static FieldTable toTable(Encoded map) {
        return toTable(map, 0);
    }

    public static Encoded fromField(FieldValue value) {
        if (value instanceof FieldValue.Text text) {
            return text.value().indexOf(0) < 0 ? Encoded.string(text.value()) : Encoded.binary(text.bytes());
        } else if (value instanceof FieldValue.Binary binary) {
            return Encoded.binary(binary.bytes());
        } else if (value instanceof FieldValue.Integral number) {
            return Encoded.of(boxed(number));
        } else if (value instanceof FieldValue.Floating number) {
            return number.type() == FieldType.FLOAT ? Encoded.of((float) number.value()) : Encoded.of(number.value());
        } else if (value instanceof FieldValue.Bool flag) {
            return Encoded.of(flag.value());
        } else if (value instanceof FieldValue.Timestamp time) {
            return Encoded.timestamp(time.epochSeconds() * 1000);
        } else if (value instanceof FieldValue.Array array) {
            return Encoded.list(
                    array.values().stream().map(FieldValues::fromField).toList());
        } else if (value instanceof FieldTable table) {
            return fromTable(table, Encoded::symbol);
        }
        return value instanceof FieldValue.Decimal ? Encoded.string(value.toString()) : Encoded.NULL;
    }

    public static Encoded fromTable(FieldTable table, Function<String, Encoded> key) {
        List<Encoded> elements = new ArrayList<>();
        table.entries().forEach((name, value) -> Collections.addAll(elements, key.apply(name), fromField(value)));
        return Encoded.map(elements);
    }

    private static @Nullable FieldValue toField(Encoded value, int depth) {
        if (value.isString() || value.isSymbol() || value.isBinary()) {
            return FieldValue.ofString(value.content());
        } else if (value.isNull()) {
            return FieldValue.None.VOID;
        } else if (depth < Codec.MAX_NESTING && value.isMap()) {
            return toTable(value, depth);
        } else if (depth < Codec.MAX_NESTING && (value.isList() || value.isArray())) {
            return new FieldValue.Array(value.elements().stream()
                    .flatMap(element -> Stream.ofNullable(toField(element, depth + 1)))
                    .toList());
        }
        Object scalar = value.scalar();
        if (scalar instanceof Integer number) {
            return new FieldValue.Integral(FieldType.INT, number);
        } else if (scalar instanceof Boolean flag) {
            return FieldValue.of(flag);
        } else if (scalar instanceof UUID uuid) {
            return FieldValue.of(MessageIds.URN + uuid);
        } else if (scalar instanceof Float || scalar instanceof Double) {
            return new FieldValue.Floating(
                    scalar instanceof Float ? FieldType.FLOAT : FieldType.DOUBLE, ((Number) scalar).doubleValue());
        } else if (scalar instanceof Long millis && value.code() == Encoded.TIMESTAMP) {
            return new FieldValue.Timestamp(millis / 1000);
        }
        FieldType type = integralType(scalar);
        return type != null && scalar instanceof Number number
                ? new FieldValue.Integral(type, number.longValue())
                : null;
    }

    private static FieldTable toTable(Encoded map, int depth) {
        FieldTable.Builder table = FieldTable.builder();
        map.entries().forEach((name, value) -> {
            if (Utf8.fitsShortString(name)) {
                table.put(name, toField(value, depth + 1));
            }
        });
        return table.build();
    }

    private static @Nullable FieldType integralType(@Nullable Object number) {
        if (number instanceof Long || number instanceof UnsignedLong) {
            return FieldType.LONG;
        } else if (number instanceof UnsignedInteger) {
            return FieldType.UINT;
        } else if (number instanceof Short || number instanceof UnsignedShort) {
            return number instanceof Short ? FieldType.SHORT : FieldType.USHORT;
        }
        return number instanceof Byte ? FieldType.BYTE : number instanceof UnsignedByte ? FieldType.UBYTE : null;
    }

    private static Number boxed(FieldValue.Integral number) {
        long value = number.value();
        return switch (number.type()) {
            case BYTE -> Byte.valueOf((byte) value);
            case UBYTE -> UnsignedByte.valueOf((byte) value);
            case SHORT -> Short.valueOf((short) value);
            case USHORT -> UnsignedShort.valueOf((short) value);
            case INT -> Integer.valueOf((int) value);
            case UINT -> UnsignedInteger.valueOf((int) value);
            default -> Long.valueOf(value);
        };
    }
}
