package mqsh.cli.framework;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.format.TypedJson;
import mqsh.cli.format.TypedText;
import mqsh.cli.format.jq.JsonValues;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** Reads a message's properties from a report of EasyNetQ, as any of its serialisers writes them. */
final class EasyNetQProperties {
    /**
     * The types of EasyNetQ's typed headers, by their number from 1. Its "bytes" are AMQP strings, which the .NET
     * client reads as bytes.
     */
    private static final List<FieldType> TYPES = Stream.of(
                    "void bool ubyte byte short int uint long float double decimal timestamp string string array table bytes"
                            .split(" "))
            .map(label -> FieldType.labelled(label).orElseThrow())
            .toList();

    private static final int STRING_AS_BYTES = 14;
    private static final Pattern TIME_SPAN = Pattern.compile("(?:(\\d+)\\.)?(\\d+):(\\d+):([\\d.]+)");

    private EasyNetQProperties() {}

    static MessageProperties read(JsonNode stored) {
        MessageProperties properties = MessageProperties.NONE;
        for (Property property : Property.ALL) {
            String name = Stream.of(property.label().split("_"))
                    .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                    .collect(Collectors.joining());
            JsonNode value = EasyNetQ.field(stored, name);
            boolean present =
                    EasyNetQ.field(stored, name + "Present").asBoolean(!value.isNumber() || value.asLong() != 0);
            if (present && !value.isNull() && !value.isMissingNode()) {
                properties = properties.with(
                        property,
                        switch (property) {
                            case HEADERS -> table(value);
                            case EXPIRATION -> FieldValue.of(millis(value.asText()));
                            default -> plain(value);
                        });
            }
        }
        return properties;
    }

    private static String millis(String expiration) {
        Matcher span = TIME_SPAN.matcher(expiration);
        if (!span.matches()) {
            return expiration;
        }
        Duration time = Duration.ofDays(span.group(1) == null ? 0 : Long.parseLong(span.group(1)))
                .plusHours(Long.parseLong(span.group(2)))
                .plusMinutes(Long.parseLong(span.group(3)))
                .plusMillis(Math.round(Double.parseDouble(span.group(4)) * 1000));
        return Long.toString(time.toMillis());
    }

    private static FieldTable table(JsonNode object) {
        FieldTable.Builder table = FieldTable.builder();
        object.forEachEntry((name, value) -> table.put(name, name.equals("$type") ? null : header(value)));
        return table.build();
    }

    private static FieldValue header(JsonNode stored) {
        JsonNode number = EasyNetQ.field(stored, "Type");
        JsonNode value = EasyNetQ.field(stored, "Value");
        if (stored.size() == 2
                && number.isInt()
                && number.asInt() >= 1
                && number.asInt() <= TYPES.size()
                && !value.isMissingNode()) {
            FieldType type = TYPES.get(number.asInt() - 1);
            if (number.asInt() == STRING_AS_BYTES) {
                return base64String(value);
            }
            return value.isContainerNode() ? plain(value) : TypedText.value(type, value.asText());
        }
        // Newtonsoft's serialiser wraps other values in an object that names their .NET type.
        if (stored.has("$value")) {
            return base64String(stored.path("$value"));
        }
        if (stored.has("$type") && stored.has("UnixTime")) {
            return new FieldValue.Timestamp(stored.path("UnixTime").asLong());
        }
        return plain(stored.has("$values") ? stored.path("$values") : stored);
    }

    private static FieldValue base64String(JsonNode text) {
        return FieldValue.ofString(Base64.getDecoder().decode(text.asText()));
    }

    private static FieldValue plain(JsonNode value) {
        if (value.isArray()) {
            return new FieldValue.Array(
                    value.valueStream().map(EasyNetQProperties::header).toList());
        }
        return value.isObject() ? table(value) : TypedJson.parse(JsonValues.write(value), null);
    }
}
