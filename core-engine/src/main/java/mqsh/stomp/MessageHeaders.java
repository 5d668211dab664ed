package mqsh.stomp;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** A message's properties and headers as the headers of a frame, under RabbitMQ's names. */
public final class MessageHeaders {
    public static final String REPLY_TO = "reply-to";

    /** On a message to an application: the user destination of the connection that sent it, such as {@code /user/ID}. */
    public static final String SENDER = "x-sender";

    /**
     * An extension of the embedded broker. A SUBSCRIBE with this header set to true gets it on each MESSAGE, where it holds
     * the message's AMQP 0-9-1 properties in Base64, with every header and its type.
     */
    public static final String AMQP_PROPERTIES = "amqp-properties";

    /** These belong to the frame, not to the message. */
    private static final Set<String> FRAMING = Set.of(
            Frame.DESTINATION,
            Frame.CONTENT_LENGTH,
            Frame.RECEIPT,
            "transaction",
            "subscription",
            "message-id",
            "ack",
            "redelivered");

    private static final MessageProperties PERSISTENT = MessageProperties.NONE.withPersistent(true);
    private static final Map<Property, String> NAMES = new EnumMap<>(Property.class);
    private static final Map<String, Property> PROPERTIES = new HashMap<>();

    static {
        Property.ALL.forEach(property -> NAMES.put(property, property.label().replace('_', '-')));
        NAMES.put(Property.DELIVERY_MODE, "persistent");
        NAMES.put(Property.MESSAGE_ID, "amqp-message-id");
        NAMES.remove(Property.HEADERS);
        NAMES.remove(Property.CLUSTER_ID);
        NAMES.forEach((property, name) -> PROPERTIES.put(name, property));
    }

    private MessageHeaders() {}

    /** Whether a message's own header of this name would be taken for something else. */
    public static boolean isReserved(String name) {
        return name.isEmpty() || FRAMING.contains(name) || PROPERTIES.containsKey(name);
    }

    /** Throws {@link mqsh.model.InvalidValueException} for a value that its property cannot hold. */
    public static MessageProperties read(Map<String, String> headers) {
        MessageProperties properties = MessageProperties.NONE;
        FieldTable.Builder own = null;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            Property property = PROPERTIES.get(header.getKey());
            if (property != null) {
                properties = with(properties, property, header.getKey(), header.getValue());
            } else if (!FRAMING.contains(header.getKey())) {
                own = (own == null ? FieldTable.builder() : own).put(header.getKey(), header.getValue());
            }
        }
        return own == null ? properties : properties.with(Property.HEADERS, own.build());
    }

    /** Every value becomes text. Headers with reserved names are left out. */
    public static void write(MessageProperties properties, BiConsumer<String, String> out) {
        for (int i = 0; i < Property.ALL.size(); i++) {
            Property property = Property.ALL.get(i);
            String name = properties.has(property) ? NAMES.get(property) : null;
            if (name != null) {
                Object value = property == Property.DELIVERY_MODE ? properties.persistent() : properties.get(property);
                out.accept(name, String.valueOf(value));
            }
        }
        properties.headers().entries().forEach((name, value) -> {
            if (!isReserved(name)) {
                out.accept(name, value.toString());
            }
        });
    }

    private static MessageProperties with(MessageProperties properties, Property property, String name, String value) {
        if (property == Property.DELIVERY_MODE) {
            boolean persistent = Frame.flag(name, value);
            return persistent && properties.equals(MessageProperties.NONE)
                    ? PERSISTENT
                    : properties.withPersistent(persistent);
        }
        return properties.with(
                property,
                property.type() == FieldType.STRING ? FieldValue.of(value) : FieldValue.of(Frame.number(name, value)));
    }
}
