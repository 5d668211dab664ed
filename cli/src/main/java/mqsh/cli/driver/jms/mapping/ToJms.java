package mqsh.cli.driver.jms.mapping;

import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.driver.BodyType;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ScheduleHeaders;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/** Builds JMS messages. It refuses a part that the provider cannot carry, unless {@code --force} is given. */
public final class ToJms {
    /** The property in which a resent message keeps the id that it had before. */
    public static final String CARRIED_ID = JmsValues.carrier(Property.MESSAGE_ID);

    private static final int MAX_PRIORITY = 9;
    private static final Set<String> BODY_HEADERS =
            Set.of(BodyType.HEADER, StructuredBodies.TYPES, StructuredBodies.CHARS);
    private static final List<Property> FIELDS = List.of(Property.CORRELATION_ID, Property.REPLY_TO, Property.TYPE);

    /** A message, with the settings that JMS takes as arguments of {@code send}. */
    public record Outgoing(jakarta.jms.Message message, int deliveryMode, int priority, long timeToLive) {}

    private final String broker;
    private final JmsDialect dialect;
    private final Session session;
    private final PublishRequest request;
    private final LossGuard losses;

    public ToJms(String broker, JmsDialect dialect, Session session, PublishRequest request) {
        this.broker = broker;
        this.dialect = dialect;
        this.session = session;
        this.request = request;
        this.losses = new LossGuard(broker, request);
    }

    public Outgoing convert(Message source, @Nullable BodyType chosen) throws JMSException {
        MessageProperties properties = source.properties();
        jakarta.jms.Message message = body(source, chosen);
        Map<String, FieldValue> headers =
                new LinkedHashMap<>(headers(properties).entries());
        headers.keySet().removeAll(BODY_HEADERS);
        headers.remove(ScheduleHeaders.DUE);
        for (Property property : FIELDS) {
            FieldValue value =
                    properties.has(property) ? properties.get(property) : headers.remove(JmsValues.field(property));
            if (value != null) {
                setField(message, property, value);
            }
        }
        for (Property property : JmsValues.CARRIED) {
            FieldValue value = properties.get(property);
            if (value != null) {
                headers.put(
                        JmsValues.carrier(property),
                        value instanceof FieldValue.Timestamp time ? FieldValue.of(time.epochSeconds()) : value);
            }
        }
        headers.forEach((name, value) -> setProperty(message, name, value));
        int priority = priority(properties);
        message.setJMSPriority(priority);
        int mode = properties.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT;
        message.setJMSDeliveryMode(mode);
        return new Outgoing(message, mode, priority, timeToLive(properties));
    }

    private FieldTable headers(MessageProperties properties) {
        try {
            return properties.headers();
        } catch (InvalidValueException e) {
            losses.refuseUnlessForced("the headers", Causes.reason(e));
            return FieldTable.EMPTY;
        }
    }

    private void setField(jakarta.jms.Message message, Property property, FieldValue value) throws JMSException {
        if (!(value instanceof FieldValue.Text text)) {
            losses.refuseUnlessForced("the property " + property.label(), "it is not UTF-8 text");
        } else if (property == Property.CORRELATION_ID) {
            message.setJMSCorrelationID(text.value());
        } else if (property == Property.TYPE) {
            message.setJMSType(text.value());
        } else if (!text.value().isEmpty()) {
            Destination to = Destination.parse(text.value());
            message.setJMSReplyTo(
                    to.holdsMessages() ? dialect.queue(session, to.name()) : dialect.topic(session, to.name()));
        }
    }

    private void setProperty(jakarta.jms.Message message, String name, FieldValue value) {
        try {
            dialect.setProperty(message, name, JmsValues.toJava(value));
        } catch (JMSException | JMSRuntimeException | IllegalArgumentException e) {
            losses.refuseUnlessForced("the " + value.type().label() + " header '" + name + "'", Causes.reason(e));
        }
    }

    private int priority(MessageProperties properties) {
        if (properties.priority() > MAX_PRIORITY) {
            losses.refuseUnlessForced("the priority " + properties.priority(), "JMS counts from 0 to " + MAX_PRIORITY);
            return MAX_PRIORITY;
        }
        return properties.has(Property.PRIORITY) ? properties.priority() : jakarta.jms.Message.DEFAULT_PRIORITY;
    }

    /** Returns 0 for no expiry, as JMS expects, so an expiration of 0 becomes 1 ms. */
    private long timeToLive(MessageProperties properties) {
        FieldValue expiration = properties.get(Property.EXPIRATION);
        if (expiration == null) {
            return 0;
        }
        if (!expiration.toString().matches("\\d{1,18}")) {
            losses.refuseUnlessForced("the expiration '" + expiration + "'", "it is no number of milliseconds");
            return 0;
        }
        return Math.max(1, Long.parseLong(expiration.toString()));
    }

    private jakarta.jms.Message body(Message source, @Nullable BodyType chosen) throws JMSException {
        byte[] body = source.body();
        BodyType type = chosen != null ? chosen : BodyType.of(source, request);
        if (type == null || (body.length > 0 && (type == BodyType.NONE || type == BodyType.NULL_TEXT))) {
            type = BodyType.usualFor(body);
        }
        return switch (type) {
            case TEXT -> text(body);
            case BYTES -> bytes(body);
            case MAP -> StructuredBodies.map(session, source);
            case STREAM -> StructuredBodies.stream(session, source);
            case OBJECT -> object(body);
            case CORE -> untyped(body);
            case NULL_TEXT -> session.createTextMessage();
            case NONE -> session.createMessage();
        };
    }

    private TextMessage text(byte[] body) throws JMSException {
        String text = Utf8.decodeOrNull(body);
        if (text == null) {
            throw new UsageException("the body is not UTF-8, so it cannot be a TextMessage. Use --body-type bytes");
        }
        return session.createTextMessage(text);
    }

    private BytesMessage bytes(byte[] body) throws JMSException {
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(body);
        return message;
    }

    private jakarta.jms.Message untyped(byte[] body) throws JMSException {
        jakarta.jms.Message message = dialect.untypedMessage(session, body);
        return message == null ? bytes(body) : message;
    }

    private ObjectMessage object(byte[] body) throws JMSException {
        ObjectMessage message = body.length == 0 ? session.createObjectMessage() : dialect.objectMessage(session, body);
        if (message == null) {
            throw new UnsupportedException(
                    "the client of " + broker
                            + " makes an ObjectMessage only from a deserialised object, and mqsh never deserialises. To send its bytes, add --body-type bytes");
        }
        return message;
    }
}
