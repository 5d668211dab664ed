package mqsh.cli.driver.jms.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.util.Enumeration;
import java.util.Map;
import java.util.TreeMap;
import mqsh.cli.driver.BodyType;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.error.Causes;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/** Converts a JMS message to mqsh's form. {@link ToJms} can rebuild the same JMS message from the result. */
public final class FromJms {
    public static final String DELIVERY_COUNT = "JMSXDeliveryCount";

    private final String broker;
    private final JmsDialect dialect;
    private final ReadRequest request;
    private boolean warned;

    public FromJms(String broker, JmsDialect dialect, ReadRequest request) {
        this.broker = broker;
        this.dialect = dialect;
        this.request = request;
    }

    public Delivery delivery(jakarta.jms.Message message, long tag) throws JMSException {
        Map<String, FieldValue> headers = new TreeMap<>();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = names.nextElement().toString();
            if (!name.equals(DELIVERY_COUNT)) { // It describes this delivery and not the message.
                headers.put(name, JmsValues.toField(message.getObjectProperty(name)));
            }
        }
        dialect.adjustHeaders(message, headers);
        byte[] body = body(message, headers);
        boolean queued = request.from().holdsMessages();
        String key = !queued && message.getJMSDestination() instanceof Topic topic
                ? topic.getTopicName()
                : request.from().name();
        try {
            return new Delivery(
                    queued ? key : null,
                    new Message("", key, properties(message, headers), body),
                    message.getJMSRedelivered(),
                    tag,
                    queued ? 0 : System.currentTimeMillis());
        } catch (InvalidValueException e) {
            throw new UnsupportedException(
                    "cannot read the message " + message.getJMSMessageID() + ": " + e.getMessage()
                            + ". It was left where it is",
                    e);
        }
    }

    /** A key that is unique among the messages of a queue. */
    public Object identity(jakarta.jms.Message message) {
        try {
            return dialect.identity(message);
        } catch (JMSException e) {
            throw new UnexpectedException("cannot read a message's id: " + Causes.reason(e), e);
        }
    }

    /**
     * Whether {@code --force} had the message read without its body. It must then never be republished in place of the
     * original.
     */
    public boolean leavesOutBodyOf(jakarta.jms.Message message) {
        return warned && message instanceof ObjectMessage;
    }

    /** The destination as it is written on the command line. */
    public static @Nullable String address(jakarta.jms.@Nullable Destination destination) throws JMSException {
        if (destination instanceof Queue queue) {
            return queue.getQueueName().replaceFirst("^queue://", "");
        }
        return destination instanceof Topic topic
                ? "topic://" + topic.getTopicName().replaceFirst("^topic://", "")
                : null;
    }

    private MessageProperties properties(jakarta.jms.Message message, Map<String, FieldValue> headers)
            throws JMSException {
        FieldTable.Builder fields = FieldTable.builder()
                .put(Property.DELIVERY_MODE.label(), message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT ? 2 : 1)
                .put(Property.PRIORITY.label(), message.getJMSPriority());
        putText(fields, headers, Property.MESSAGE_ID, message.getJMSMessageID());
        putText(fields, headers, Property.CORRELATION_ID, message.getJMSCorrelationID());
        putText(fields, headers, Property.REPLY_TO, address(message.getJMSReplyTo()));
        putText(fields, headers, Property.TYPE, message.getJMSType());
        if (message.getJMSTimestamp() > 0) {
            fields.put(Property.TIMESTAMP.label(), message.getJMSTimestamp() / 1000);
        }
        long expiry = dialect.expiryMillis(message);
        if (expiry > 0) {
            // Use the earlier of the two clocks, so that a difference between them cannot shorten the time to live.
            long now = Math.min(
                    System.currentTimeMillis(), dialect.dispatchMillis(message).orElse(Long.MAX_VALUE));
            fields.put(Property.EXPIRATION.label(), Long.toString(Math.max(1, expiry - now)));
        }
        for (Property property : JmsValues.CARRIED) {
            FieldValue value = headers.get(JmsValues.carrier(property));
            boolean fits = property == Property.TIMESTAMP
                    ? value instanceof FieldValue.Integral
                    : value instanceof FieldValue.Text text && Utf8.fitsShortString(text.value());
            if (fits) {
                fields.put(property.label(), headers.remove(JmsValues.carrier(property)));
            }
        }
        if (!headers.isEmpty()) {
            fields.put(Property.HEADERS.label(), new FieldTable(headers));
        }
        return MessageProperties.fromTable(fields.build());
    }

    private static void putText(
            FieldTable.Builder fields, Map<String, FieldValue> headers, Property property, @Nullable String text) {
        if (text == null || Utf8.fitsShortString(text)) {
            fields.put(property.label(), text);
        } else {
            headers.put(JmsValues.field(property), FieldValue.of(text));
        }
    }

    private byte[] body(jakarta.jms.Message message, Map<String, FieldValue> headers) throws JMSException {
        byte[] body = {};
        BodyType type;
        if (message instanceof TextMessage text) {
            if (text.getText() != null) {
                return text.getText().getBytes(UTF_8);
            }
            type = BodyType.NULL_TEXT;
        } else if (message instanceof BytesMessage bytes) {
            type = BodyType.BYTES;
            body = new byte[Math.toIntExact(bytes.getBodyLength())];
            bytes.readBytes(body);
        } else if (message instanceof MapMessage map) {
            type = BodyType.MAP;
            body = StructuredBodies.read(map, headers);
        } else if (message instanceof StreamMessage stream) {
            type = BodyType.STREAM;
            body = StructuredBodies.read(stream, headers);
        } else if (message instanceof ObjectMessage object) {
            type = BodyType.OBJECT;
            body = serialised(object);
        } else {
            body = dialect.untypedBody(message);
            type = body.length == 0 ? BodyType.NONE : BodyType.CORE;
        }
        if (type != BodyType.usualFor(body)) {
            headers.put(BodyType.HEADER, FieldValue.of(type.label()));
        }
        return body;
    }

    private byte[] serialised(ObjectMessage message) throws JMSException {
        byte[] bytes = dialect.serialised(message);
        if (bytes != null) {
            return bytes;
        }
        String why = "the client of " + broker
                + " gives out the body of an ObjectMessage only by deserialising it, which mqsh never does";
        if (!request.force()) {
            throw new RefusedException(why + ". The message " + message.getJMSMessageID()
                    + " was left where it is. To read it without its body, add --force");
        }
        if (!warned) {
            warned = true;
            request.notices().accept(why + ", so such bodies are left out");
        }
        return new byte[0];
    }
}
