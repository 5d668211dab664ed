package mqsh.cli.driver.jms.mapping;

import jakarta.jms.MessageFormatException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** Converts the values of properties and map entries between Java's types and AMQP's. */
final class JmsValues {
    /** The properties that JMS has no field for, or whose field the provider overwrites. They travel as JMS properties. */
    static final List<Property> CARRIED = List.of(
            Property.CONTENT_TYPE,
            Property.CONTENT_ENCODING,
            Property.MESSAGE_ID,
            Property.TIMESTAMP,
            Property.USER_ID,
            Property.APP_ID,
            Property.CLUSTER_ID);

    private JmsValues() {}

    static String carrier(Property property) {
        return "mqsh_" + property.label();
    }

    /**
     * The name of a property's JMS field. A value longer than the property's 255 bytes becomes a header of that name.
     */
    static String field(Property property) {
        return switch (property) {
            case CORRELATION_ID -> "JMSCorrelationID";
            case REPLY_TO -> "JMSReplyTo";
            case TYPE -> "JMSType";
            default -> "JMSMessageID";
        };
    }

    static FieldValue toField(@Nullable Object value) {
        if (value == null) {
            return FieldValue.None.VOID;
        } else if (value instanceof Boolean flag) {
            return FieldValue.of(flag);
        } else if (value instanceof Byte number) {
            return new FieldValue.Integral(FieldType.BYTE, number);
        } else if (value instanceof Short number) {
            return new FieldValue.Integral(FieldType.SHORT, number);
        } else if (value instanceof Integer number) {
            return new FieldValue.Integral(FieldType.INT, number);
        } else if (value instanceof Long number) {
            return FieldValue.of(number);
        } else if (value instanceof Float number) {
            return new FieldValue.Floating(FieldType.FLOAT, number);
        } else if (value instanceof Double number) {
            return new FieldValue.Floating(FieldType.DOUBLE, number);
        } else if (value instanceof byte[] bytes) {
            return new FieldValue.Binary(FieldType.BYTES, bytes);
        } else if (value instanceof List<?> list) {
            return new FieldValue.Array(list.stream().map(JmsValues::toField).toList());
        } else if (value instanceof Map<?, ?> map) {
            FieldTable.Builder table = FieldTable.builder();
            map.forEach((name, entry) -> table.put(String.valueOf(name), toField(entry)));
            return table.build();
        }
        return FieldValue.of(value.toString());
    }

    /** Fails for a type that JMS lacks. The provider decides whether it accepts bytes, a list or a map. */
    static @Nullable Object toJava(FieldValue value) throws MessageFormatException {
        if (value instanceof FieldValue.Text text) {
            return text.value();
        } else if (value instanceof FieldValue.Array array) {
            List<@Nullable Object> list = new ArrayList<>();
            for (FieldValue element : array.values()) {
                list.add(toJava(element));
            }
            return list;
        } else if (value instanceof FieldTable table) {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            for (Map.Entry<String, FieldValue> entry : table.entries().entrySet()) {
                map.put(entry.getKey(), toJava(entry.getValue()));
            }
            return map;
        }
        return switch (value.type()) {
            case VOID -> null;
            case BOOL -> ((FieldValue.Bool) value).value();
            case BYTE -> Byte.valueOf((byte) ((FieldValue.Integral) value).value());
            case SHORT -> Short.valueOf((short) ((FieldValue.Integral) value).value());
            case INT -> Integer.valueOf((int) ((FieldValue.Integral) value).value());
            case LONG -> Long.valueOf(((FieldValue.Integral) value).value());
            case FLOAT -> Float.valueOf((float) ((FieldValue.Floating) value).value());
            case DOUBLE -> Double.valueOf(((FieldValue.Floating) value).value());
            case BYTES -> ((FieldValue.Binary) value).bytes();
            case STRING -> throw new MessageFormatException("its text is not UTF-8");
            default ->
                throw new MessageFormatException(
                        "JMS has no type " + value.type().label());
        };
    }
}
