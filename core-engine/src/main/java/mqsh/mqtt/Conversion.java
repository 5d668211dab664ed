package mqsh.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.CONTENT_TYPE;
import static io.netty.handler.codec.mqtt.MqttProperties.CORRELATION_DATA;
import static io.netty.handler.codec.mqtt.MqttProperties.PAYLOAD_FORMAT_INDICATOR;
import static io.netty.handler.codec.mqtt.MqttProperties.PUBLICATION_EXPIRY_INTERVAL;
import static io.netty.handler.codec.mqtt.MqttProperties.RESPONSE_TOPIC;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.StringPair;
import java.util.ArrayList;
import java.util.List;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import mqsh.model.entity.QueueArgument;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a PUBLISH and a message's properties. Whatever those cannot hold is kept in the message's protocol
 * fields under {@code mqtt}, so that an MQTT client gets the message as it was sent.
 */
public enum Conversion {
    /** RabbitMQ's rules, for a message that clients of other protocols may get. */
    BROKER,
    /** For the command: the response topic is {@code reply_to}, and correlation data may be any bytes. */
    CLIENT;

    public static final String PROTOCOL = "mqtt";
    public static final String RETAIN = "retain";

    /** Correlation data that does not fit the property. */
    public static final String CORRELATION_HEADER = "x-correlation-id";

    public static final String REPLY_HEADER = "x-reply-to-topic";
    public static final String RESPONSE_TOPIC_FIELD = "response_topic";

    /** Marks a correlation id that came from MQTT. It is bytes, even if it is valid text. */
    public static final String CORRELATED_FIELD = "correlation_data";

    private static final String UTF8_FIELD = "payload_format";
    private static final String CONTENT_TYPE_FIELD = "content_type";
    private static final String USER_PROPERTIES_FIELD = "user_properties";

    private static final MessageProperties TRANSIENT = MessageProperties.NONE.withPersistent(false);
    private static final MessageProperties PERSISTENT = MessageProperties.NONE.withPersistent(true);

    /** A topic or a filter as a key of {@code amq.topic}. */
    public static String keyOf(String topic) {
        return topic.replace('/', '.').replace('+', '*');
    }

    public static String topicOf(String key) {
        return key.replace('.', '/').replace('*', '+');
    }

    public MessageProperties read(Publication publication) {
        MessageProperties properties = publication.qos() == 0 ? TRANSIENT : PERSISTENT;
        MqttProperties given = publication.properties();
        if (!publication.retain() && given.listAll().isEmpty()) {
            return properties;
        }

        FieldTable.Builder own = FieldTable.builder();
        List<StringPair> pairs = UserProperties.of(given);
        FieldTable named = UserProperties.asHeaders(pairs);
        FieldTable.Builder headers = named.toBuilder();
        boolean reserved = named.get(CORRELATION_HEADER) != null || named.get(REPLY_HEADER) != null;
        if (named.entries().size() != pairs.size() || reserved) {
            own.put(USER_PROPERTIES_FIELD, UserProperties.asList(pairs));
        }
        if (publication.retain()) {
            own.put(RETAIN, true);
        }
        long format = Packets.number(given, PAYLOAD_FORMAT_INDICATOR, -1);
        if (format >= 0) {
            own.put(UTF8_FIELD, format);
        }

        String type = Packets.text(given, CONTENT_TYPE);
        if (type != null && Utf8.fitsShortString(type) && (this == CLIENT || isAscii(type))) {
            properties = properties.with(Property.CONTENT_TYPE, FieldValue.of(type));
        } else {
            own.put(CONTENT_TYPE_FIELD, type);
        }

        String replyTo = Packets.text(given, RESPONSE_TOPIC);
        if (replyTo != null && this == BROKER) {
            headers.put(REPLY_HEADER, keyOf(replyTo));
            own.put(RESPONSE_TOPIC_FIELD, replyTo);
        } else if (replyTo != null && Utf8.fitsShortString(replyTo)) {
            properties = properties.with(Property.REPLY_TO, FieldValue.of(replyTo));
        } else {
            own.put(RESPONSE_TOPIC_FIELD, replyTo);
        }

        if (given.getProperty(CORRELATION_DATA) instanceof MqttProperties.BinaryProperty data) {
            FieldValue id = FieldValue.ofString(data.value());
            own.put(CORRELATED_FIELD, this == BROKER ? FieldValue.of(true) : null);
            boolean isText = id instanceof FieldValue.Text text && Packets.isString(text.value());
            if (data.value().length <= FieldWriter.MAX_SHORT_STRING_BYTES && (this == CLIENT || isText)) {
                properties = properties.with(Property.CORRELATION_ID, id);
            } else {
                headers.put(CORRELATION_HEADER, id);
            }
        }

        long seconds = Packets.number(given, PUBLICATION_EXPIRY_INTERVAL, -1);
        if (seconds >= 0) {
            long millis = Math.min(seconds * 1000, this == BROKER ? QueueArgument.MAX_TTL_MILLIS : Long.MAX_VALUE);
            properties = properties.with(Property.EXPIRATION, FieldValue.of(Long.toString(millis)));
        }
        FieldTable all = headers.build();
        return (all.isEmpty() ? properties : properties.with(Property.HEADERS, all))
                .withProtocolFields(PROTOCOL, own.build());
    }

    /**
     * The properties for a PUBLISH, without the expiry, which the caller adds. Whatever MQTT cannot carry is left out.
     */
    public MqttProperties write(MessageProperties properties) {
        MqttProperties written = new MqttProperties();
        if (isBare(properties)) {
            return written;
        }

        FieldTable own = properties.protocolFields(PROTOCOL);
        FieldValue listed = own.get(USER_PROPERTIES_FIELD);
        FieldTable headers = properties.headers();
        Long format = own.integer(UTF8_FIELD);
        if (format != null) {
            Packets.put(written, PAYLOAD_FORMAT_INDICATOR, format);
        }
        putText(written, CONTENT_TYPE, properties.text(Property.CONTENT_TYPE), own.text(CONTENT_TYPE_FIELD));

        String keptReplyTo = own.text(RESPONSE_TOPIC_FIELD);
        String replyKey = headers.text(REPLY_HEADER);
        if (this == CLIENT) {
            putText(written, RESPONSE_TOPIC, properties.text(Property.REPLY_TO), keptReplyTo);
        } else if (replyKey != null && (keptReplyTo != null || !isListed(listed, REPLY_HEADER, headers))) {
            putText(written, RESPONSE_TOPIC, keptReplyTo, topicOf(replyKey));
            headers = headers.with(REPLY_HEADER, firstListed(listed, REPLY_HEADER));
        }

        byte[] data = bytesOf(properties.get(Property.CORRELATION_ID));
        if (data == null && !isListed(listed, CORRELATION_HEADER, headers)) {
            data = bytesOf(headers.get(CORRELATION_HEADER));
            headers =
                    data == null ? headers : headers.with(CORRELATION_HEADER, firstListed(listed, CORRELATION_HEADER));
        }
        if (data != null) {
            written.add(new MqttProperties.BinaryProperty(CORRELATION_DATA, data));
        }
        for (StringPair pair : UserProperties.from(headers, listed)) {
            written.add(new MqttProperties.UserProperty(pair.key, pair.value));
        }
        return written;
    }

    /** Describes the parts of a message, as read by {@link #CLIENT}, that only its protocol fields hold. */
    public static List<String> partsBeyondProperties(MessageProperties properties) {
        FieldTable own = properties.protocolFields(PROTOCOL);
        List<String> parts = new ArrayList<>();
        List<StringPair> pairs = UserProperties.parse(own.get(USER_PROPERTIES_FIELD));
        if (!pairs.isEmpty() && UserProperties.asHeaders(pairs).entries().size() < pairs.size()) {
            parts.add("a user property whose name repeats, is CC or BCC, or has over 255 bytes");
        }
        if (own.get(CONTENT_TYPE_FIELD) != null) {
            parts.add("a content type of over 255 bytes");
        }
        if (own.get(RESPONSE_TOPIC_FIELD) != null) {
            parts.add("a response topic of over 255 bytes");
        }
        return parts;
    }

    /** Whether it has a delivery mode and nothing else, as most MQTT messages do. */
    public static boolean isBare(MessageProperties properties) {
        return properties.equals(PERSISTENT) || properties.equals(TRANSIENT);
    }

    /** Whether the header came from a user property of that name, and was not added by this conversion. */
    private static boolean isListed(@Nullable FieldValue listed, String name, FieldTable headers) {
        FieldValue first = firstListed(listed, name);
        return first != null && first.equals(headers.get(name));
    }

    private static @Nullable FieldValue firstListed(@Nullable FieldValue listed, String name) {
        return listed == null
                ? null
                : UserProperties.asHeaders(UserProperties.parse(listed)).get(name);
    }

    private static void putText(MqttProperties written, int id, @Nullable String first, @Nullable String second) {
        String text = first != null ? first : second;
        if (text != null && Packets.isString(text)) {
            Packets.put(written, id, text);
        }
    }

    /** Null unless it could be correlation data. */
    public static byte @Nullable [] bytesOf(@Nullable FieldValue value) {
        byte[] bytes = value instanceof FieldValue.Text text
                ? text.bytes()
                : value instanceof FieldValue.Binary binary ? binary.bytes() : null;
        return bytes == null || bytes.length > Packets.MAX_UINT16 ? null : bytes;
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(letter -> letter < 0x80);
    }
}
