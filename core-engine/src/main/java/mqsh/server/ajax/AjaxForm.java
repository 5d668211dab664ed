package mqsh.server.ajax;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import mqsh.server.http.HttpCall;

/** What a request asks for, from its query and its form together. */
record AjaxForm(Map<String, String> fields, List<Operation> operations, boolean polls) {
    private static final int MAX_FIELDS = 10_000;
    private static final String OWN_FIELDS =
            "destination|type|message|[dmt]\\d+|poll|timeout|max|encoding|clientId|JMS.*";

    enum Type {
        SEND,
        LISTEN,
        UNLISTEN
    }

    /** {@code message} is the body to send, or else the listener's id. */
    record Operation(Type type, String destination, String message) {
        /** As in ActiveMQ, a bare name is a topic's. */
        boolean isQueue() {
            return destination.startsWith("queue://") || destination.startsWith("channel://");
        }

        String name() {
            return destination.replaceFirst("^(queue|channel|topic)://", "");
        }
    }

    static AjaxForm of(HttpCall call) {
        boolean posted = call.head().method().equals(HttpMethod.POST);
        Map<String, String> fields = new LinkedHashMap<>();
        decode(new QueryStringDecoder(call.head().uri()).rawQuery(), fields);
        String contentType = call.head().headers().get(HttpHeaderNames.CONTENT_TYPE, "");
        if (posted && contentType.startsWith("application/x-www-form-urlencoded")) {
            decode(new String(call.body(), UTF_8), fields);
        }
        List<Operation> operations = posted ? operations(fields) : List.of();
        boolean polls = !posted || "true".equals(fields.get("poll"));
        if (operations.isEmpty() && !polls) {
            throw new InvalidValueException("a POST must be a form with the fields destination, type and message");
        }
        if (call.head().headers().contains("selector")) {
            throw new InvalidValueException("this broker has no selectors, and would deliver every message");
        }
        return new AjaxForm(fields, operations, polls);
    }

    boolean sends() {
        return operations.stream().anyMatch(operation -> operation.type() == Type.SEND);
    }

    String clientId() {
        return fields.getOrDefault("clientId", "");
    }

    /** The field's value, up to {@code most}. A missing or negative value also means {@code most}. */
    long number(String name, long most) {
        String value = fields.getOrDefault(name, "-1");
        if (!value.matches("-?\\d{1,18}")) {
            throw new InvalidValueException("the field " + name + " must be a whole number");
        }
        return value.startsWith("-") ? most : Math.min(most, Long.parseLong(value));
    }

    /** Any field that the protocol does not use becomes a header. */
    MessageProperties properties() {
        FieldTable.Builder headers = FieldTable.builder();
        fields.forEach((name, value) -> headers.put(name, name.matches(OWN_FIELDS) ? null : value));
        FieldTable table = headers.build();
        FieldTable named = FieldTable.builder()
                .put(Property.CORRELATION_ID.label(), fields.get("JMSCorrelationID"))
                .put(Property.REPLY_TO.label(), fields.get("JMSReplyTo"))
                .put(Property.TYPE.label(), fields.get("JMSType"))
                .put(Property.HEADERS.label(), table.isEmpty() ? null : (FieldValue) table)
                .build();
        return MessageProperties.fromTable(named).withPersistent(true);
    }

    /** The first operation is in the fields destination, type and message, the second in d1, t1 and m1, and so on. */
    private static List<Operation> operations(Map<String, String> fields) {
        List<Operation> operations = new ArrayList<>();
        for (int i = 0; fields.containsKey(i == 0 ? "destination" : "d" + i); i++) {
            Type type = switch (field(fields, "type", i)) {
                case "send" -> Type.SEND;
                case "listen" -> Type.LISTEN;
                case "unlisten" -> Type.UNLISTEN;
                default -> throw new InvalidValueException("the type must be send, listen or unlisten");
            };
            Operation operation = new Operation(type, field(fields, "destination", i), field(fields, "message", i));
            if (operation.name().isEmpty() || !Utf8.fitsShortString(operation.name())) {
                throw new InvalidValueException("a destination's name must be 1 to 255 bytes long");
            }
            operations.add(operation);
        }
        return operations;
    }

    private static String field(Map<String, String> fields, String name, int index) {
        String key = index == 0 ? name : name.substring(0, 1) + index;
        String value = fields.get(key);
        if (value == null) {
            throw new InvalidValueException("the form lacks the field " + key);
        }
        return value;
    }

    private static void decode(String encoded, Map<String, String> fields) {
        if (encoded.chars().filter(character -> character == '&').count() >= MAX_FIELDS) {
            throw new InvalidValueException("a form may have at most " + MAX_FIELDS + " fields");
        }
        try {
            new QueryStringDecoder(encoded.replace("#", "%23"), UTF_8, false, MAX_FIELDS, true)
                    .parameters()
                    .forEach((name, values) -> fields.putIfAbsent(name, values.get(0)));
        } catch (IllegalArgumentException e) {
            throw new InvalidValueException("the form has a % that two hexadecimal digits do not follow");
        }
    }
}
