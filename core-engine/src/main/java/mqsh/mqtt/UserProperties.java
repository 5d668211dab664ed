package mqsh.mqtt;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.StringPair;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Converts between user properties and text headers. If headers cannot hold them all, as when a name repeats, the whole
 * list is kept too.
 */
public final class UserProperties {
    private UserProperties() {}

    static List<StringPair> of(MqttProperties properties) {
        return properties.getProperty(MqttProperties.USER_PROPERTY) instanceof MqttProperties.UserProperties all
                ? all.value()
                : List.of();
    }

    /** The user properties as headers, with the first value of each name. */
    public static FieldTable asHeaders(MqttProperties properties) {
        return asHeaders(of(properties));
    }

    static FieldTable asHeaders(List<StringPair> pairs) {
        Map<String, FieldValue> headers = new LinkedHashMap<>();
        for (StringPair pair : pairs) {
            if (canBeHeader(pair.key)) {
                headers.putIfAbsent(pair.key, FieldValue.of(pair.value));
            }
        }
        return new FieldTable(headers);
    }

    /** Each as {@code [name, value]}. */
    static FieldValue asList(List<StringPair> pairs) {
        return new FieldValue.Array(pairs.stream()
                .map(pair -> FieldValue.ofTexts(List.of(pair.key, pair.value)))
                .toList());
    }

    /** The reverse of {@link #asList}. */
    static List<StringPair> parse(@Nullable FieldValue kept) {
        List<StringPair> pairs = new ArrayList<>();
        if (kept instanceof FieldValue.Array list) {
            for (FieldValue element : list.values()) {
                List<String> pair = element instanceof FieldValue.Array both ? both.texts() : List.of();
                if (pair.size() == 2) {
                    pairs.add(new StringPair(pair.get(0), pair.get(1)));
                }
            }
        }
        return pairs;
    }

    /**
     * The user properties to send: the kept list, without the names whose header has changed, and then the other
     * headers that can be written as text.
     */
    static List<StringPair> from(FieldTable headers, @Nullable FieldValue kept) {
        List<StringPair> pairs = parse(kept);
        FieldTable listed = pairs.isEmpty() ? FieldTable.EMPTY : asHeaders(pairs);
        pairs.removeIf(pair -> canBeHeader(pair.key) && !Objects.equals(headers.get(pair.key), listed.get(pair.key)));
        headers.entries().forEach((name, value) -> {
            String text = listed.get(name) != null && value.equals(listed.get(name)) ? null : asText(value);
            if (text != null) {
                pairs.add(new StringPair(name, text));
            }
        });
        pairs.removeIf(pair -> !Packets.isString(pair.key) || !Packets.isString(pair.value));
        return pairs;
    }

    /** The value as RabbitMQ writes it in a user property. Null for bytes, arrays and tables. */
    public static @Nullable String asText(FieldValue value) {
        if (value instanceof FieldValue.Floating number) {
            return Double.isFinite(number.value())
                    ? String.format(Locale.ROOT, "%.20e", new BigDecimal(number.value()))
                    : number.toString();
        }
        if (value instanceof FieldValue.Binary || value instanceof FieldValue.Array || value instanceof FieldTable) {
            return null;
        }
        return value instanceof FieldValue.None ? "" : value.toString();
    }

    /** A broker reads {@code CC} and {@code BCC} as arrays of routing keys, and refuses text there. */
    private static boolean canBeHeader(String name) {
        return Utf8.fitsShortString(name) && !name.equals(Envelope.CC) && !name.equals(Envelope.BCC);
    }
}
