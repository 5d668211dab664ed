package mqsh.server.page;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldText;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/**
 * Reads the message of the page's form, in which every value is text and each header names its type, as with {@code
 * -H}.
 */
final class MessageForm {
    private static final JsonFactory JSON = new JsonFactory();

    private MessageForm() {}

    static Message read(byte[] request) {
        if (!(json(request) instanceof FieldTable table)) {
            throw new InvalidValueException("the request must be a JSON object");
        }
        DefinitionFields draft = new DefinitionFields(table);
        FieldTable.Builder headers = FieldTable.builder();
        FieldTable given = draft.table("headers");
        given.entries()
                .keySet()
                .forEach(name -> headers.put(name, named(name, () -> header(new DefinitionFields(given.table(name))))));
        MessageProperties properties = MessageProperties.of(property -> {
            if (property == Property.HEADERS) {
                return given.isEmpty() ? null : headers.build();
            }
            String text = draft.table("properties").text(property.label());
            return text == null ? null : named(property.label(), () -> FieldText.parse(property.type(), text));
        });
        FieldValue.Binary body = (FieldValue.Binary) FieldText.parse(FieldType.BYTES, draft.text("body"));
        return new Message(draft.text("exchange"), draft.text("routing_key"), properties, body.bytes());
    }

    private static FieldValue header(DefinitionFields header) {
        String type = header.text("type");
        return type.equals("json")
                ? json(header.text("text").getBytes(StandardCharsets.UTF_8))
                : FieldText.parse(
                        FieldType.labelled(type)
                                .orElseThrow(() -> new InvalidValueException("unknown type '" + type + "'")),
                        header.text("text"));
    }

    private static FieldValue named(String name, Supplier<FieldValue> value) {
        try {
            return value.get();
        } catch (InvalidValueException e) {
            throw new InvalidValueException(name + ": " + e.getMessage());
        }
    }

    private static FieldValue json(byte[] text) {
        try (JsonParser in = JSON.createParser(text)) {
            FieldValue value = FieldJson.read(in);
            if (in.nextToken() != null) {
                throw new InvalidValueException("more follows the JSON value");
            }
            return value;
        } catch (IOException e) {
            throw new InvalidValueException("not JSON: "
                    + (e instanceof JsonProcessingException json ? FieldJson.problem(json) : e.getMessage()));
        }
    }
}
