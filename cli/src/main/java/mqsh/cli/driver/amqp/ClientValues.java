package mqsh.cli.driver.amqp;

import com.rabbitmq.client.impl.LongStringHelper;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.Map;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import org.jspecify.annotations.Nullable;

/** Arguments of declarations in the client's own types. It has no unsigned ones, so those go as longs. */
final class ClientValues {
    private ClientValues() {}

    static Map<String, @Nullable Object> of(FieldTable table) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        table.entries().forEach((name, value) -> map.put(name, of(value)));
        return map;
    }

    @SuppressWarnings("JavaUtilDate") // The client's type for a timestamp.
    private static @Nullable Object of(FieldValue value) {
        if (value instanceof FieldValue.Integral number) {
            return switch (number.type()) {
                case BYTE -> Byte.valueOf((byte) number.value());
                case SHORT -> Short.valueOf((short) number.value());
                case INT -> Integer.valueOf((int) number.value());
                default -> Long.valueOf(number.value());
            };
        }
        if (value instanceof FieldValue.Floating number) {
            return number.type() == FieldType.FLOAT ? (Object) (float) number.value() : (Object) number.value();
        }
        if (value instanceof FieldValue.Binary binary) {
            return binary.type() == FieldType.BYTES ? binary.bytes() : LongStringHelper.asLongString(binary.bytes());
        }
        if (value instanceof FieldValue.Bool flag) {
            return flag.value();
        }
        if (value instanceof FieldValue.Decimal decimal) {
            return decimal.value();
        }
        if (value instanceof FieldValue.Timestamp time) {
            return new Date(time.epochSeconds() * 1000);
        }
        if (value instanceof FieldValue.Array array) {
            return array.values().stream().map(ClientValues::of).toList();
        }
        if (value instanceof FieldTable table) {
            return of(table);
        }
        return value instanceof FieldValue.Text text ? text.value() : null;
    }
}
