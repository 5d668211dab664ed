package mqsh.cli.driver.jms.mapping;

import com.fasterxml.jackson.core.JsonGenerator;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageEOFException;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.TypedJson;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** The body of a MapMessage as a JSON object, and of a StreamMessage as an array. Headers keep the types that JSON would lose. */
final class StructuredBodies {
    static final String TYPES = "x-jms-body-types";
    /** The names or positions of the values that are a Java char, which AMQP has no type for. */
    static final String CHARS = "x-jms-body-chars";

    private StructuredBodies() {}

    static byte[] read(MapMessage message, Map<String, FieldValue> headers) throws JMSException {
        Map<String, @Nullable Object> values = new TreeMap<>();
        for (Enumeration<?> names = message.getMapNames(); names.hasMoreElements(); ) {
            String name = names.nextElement().toString();
            values.put(name, message.getObject(name));
        }
        return json(
                JmsValues.toField(values),
                values.keySet().stream().filter(name -> values.get(name) instanceof Character),
                headers);
    }

    static byte[] read(StreamMessage message, Map<String, FieldValue> headers) throws JMSException {
        List<@Nullable Object> values = new ArrayList<>();
        try {
            while (true) {
                values.add(message.readObject());
            }
        } catch (MessageEOFException end) {
            return json(
                    JmsValues.toField(values),
                    IntStream.range(0, values.size())
                            .filter(i -> values.get(i) instanceof Character)
                            .mapToObj(String::valueOf),
                    headers);
        }
    }

    private static byte[] json(FieldValue values, Stream<String> characters, Map<String, FieldValue> headers) {
        FieldValue types = TypedJson.typesOf(values);
        if (types != null) {
            headers.put(TYPES, types);
        }
        List<String> chars = characters.toList();
        if (!chars.isEmpty()) {
            headers.put(CHARS, FieldValue.ofTexts(chars));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = TypedJson.FACTORY.createGenerator(bytes)) {
            FieldJson.write(out, values);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static MapMessage map(Session session, Message source) throws JMSException {
        if (!(parse(source) instanceof FieldTable table)) {
            throw new UsageException("the body of a map message must be a JSON object");
        }
        Set<String> chars = Set.copyOf(source.properties().keysIn(CHARS));
        MapMessage message = session.createMapMessage();
        for (Map.Entry<String, FieldValue> entry : table.entries().entrySet()) {
            message.setObject(entry.getKey(), toJava(entry.getValue(), chars.contains(entry.getKey())));
        }
        return message;
    }

    static StreamMessage stream(Session session, Message source) throws JMSException {
        if (!(parse(source) instanceof FieldValue.Array array)) {
            throw new UsageException("the body of a stream message must be a JSON array");
        }
        Set<String> chars = Set.copyOf(source.properties().keysIn(CHARS));
        StreamMessage message = session.createStreamMessage();
        for (int i = 0; i < array.values().size(); i++) {
            message.writeObject(toJava(array.values().get(i), chars.contains(String.valueOf(i))));
        }
        return message;
    }

    private static @Nullable Object toJava(FieldValue value, boolean isChar) throws JMSException {
        return isChar && value.toString().length() == 1
                ? (Object) value.toString().charAt(0)
                : JmsValues.toJava(value);
    }

    private static FieldValue parse(Message source) {
        try {
            return TypedJson.parse(source.text(), source.properties().header(TYPES));
        } catch (Failure failure) {
            throw failure.at("the body of a map or stream message");
        }
    }
}
