package mqsh.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** A typed value of a header or an argument. It can hold every AMQP 0-9-1 field value without loss. */
@PublicApi
public sealed interface FieldValue
        permits FieldValue.Bool,
                FieldValue.Integral,
                FieldValue.Floating,
                FieldValue.Decimal,
                FieldValue.Timestamp,
                FieldValue.Text,
                FieldValue.Binary,
                FieldValue.Array,
                FieldValue.None,
                FieldTable {

    FieldType type();

    /** A form under which values are equal as RabbitMQ compares them: integers and floats of any width agree. */
    default FieldValue canonical() {
        return this;
    }

    static FieldValue of(String text) {
        return new Text(text);
    }

    static FieldValue of(long number) {
        return new Integral(FieldType.LONG, number);
    }

    static FieldValue of(boolean flag) {
        return new Bool(flag);
    }

    static FieldValue ofTexts(List<String> texts) {
        return new Array(texts.stream().map(FieldValue::of).toList());
    }

    /** An AMQP string: text if the bytes are UTF-8, else the bytes themselves. */
    static FieldValue ofString(byte[] bytes) {
        String text = Utf8.decodeOrNull(bytes);
        return text == null ? new Binary(FieldType.STRING, bytes) : new Text(text);
    }

    record Bool(boolean value) implements FieldValue {
        @Override
        public FieldType type() {
            return FieldType.BOOL;
        }

        @Override
        public String toString() {
            return String.valueOf(value);
        }
    }

    record Integral(FieldType type, long value) implements FieldValue {
        public Integral {
            boolean fits = switch (type) {
                case BYTE -> value == (byte) value;
                case UBYTE -> value >>> 8 == 0;
                case SHORT -> value == (short) value;
                case USHORT -> value >>> 16 == 0;
                case INT -> value == (int) value;
                case UINT -> value >>> 32 == 0;
                case LONG -> true;
                default -> false;
            };
            if (!fits) {
                throw new InvalidValueException(value + " does not fit the type " + type.label());
            }
        }

        @Override
        public FieldValue canonical() {
            return type == FieldType.LONG ? this : of(value);
        }

        @Override
        public String toString() {
            return String.valueOf(value);
        }
    }

    /** A FLOAT or a DOUBLE. */
    record Floating(FieldType type, double value) implements FieldValue {
        public Floating {
            value = type == FieldType.FLOAT ? (float) value : value;
        }

        @Override
        public FieldValue canonical() {
            return new Floating(FieldType.DOUBLE, value);
        }

        @Override
        public String toString() {
            return type == FieldType.FLOAT ? String.valueOf((float) value) : String.valueOf(value);
        }
    }

    record Decimal(BigDecimal value) implements FieldValue {
        public Decimal {
            if (value.scale() >>> 8 != 0 || value.unscaledValue().bitLength() > 31) {
                throw new InvalidValueException(value + " does not fit the type decimal");
            }
        }

        @Override
        public FieldType type() {
            return FieldType.DECIMAL;
        }

        @Override
        public String toString() {
            return value.toPlainString();
        }
    }

    record Timestamp(long epochSeconds) implements FieldValue {
        @Override
        public FieldType type() {
            return FieldType.TIMESTAMP;
        }

        @Override
        public String toString() {
            return String.valueOf(epochSeconds);
        }
    }

    record Text(String value) implements FieldValue {
        @Override
        public FieldType type() {
            return FieldType.STRING;
        }

        @Override
        public String toString() {
            return value;
        }

        public byte[] bytes() {
            return value.getBytes(UTF_8);
        }
    }

    /** BYTES, or a STRING that is not UTF-8. The array is shared, and must not be changed. */
    final class Binary implements FieldValue {
        private final FieldType type;
        private final byte[] bytes;

        public Binary(FieldType type, byte[] bytes) {
            this.type = type;
            this.bytes = bytes;
        }

        @Override
        public FieldType type() {
            return type;
        }

        public byte[] bytes() {
            return bytes;
        }

        @Override
        public FieldValue canonical() {
            return ofString(bytes);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Binary binary && type == binary.type && Arrays.equals(bytes, binary.bytes);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(bytes);
        }

        @Override
        public String toString() {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
    }

    record Array(List<FieldValue> values) implements FieldValue {
        public Array {
            values = List.copyOf(values);
        }

        @Override
        public FieldType type() {
            return FieldType.ARRAY;
        }

        /** The elements that are text. */
        public List<String> texts() {
            return values.stream()
                    .filter(Text.class::isInstance)
                    .map(Object::toString)
                    .toList();
        }

        @Override
        public FieldValue canonical() {
            return new Array(values.stream().map(FieldValue::canonical).toList());
        }

        @Override
        public String toString() {
            return values.toString();
        }
    }

    enum None implements FieldValue {
        VOID;

        @Override
        public FieldType type() {
            return FieldType.VOID;
        }

        @Override
        public String toString() {
            return "null";
        }
    }
}
