package mqsh.cli.driver.jms.artemis;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.jms.mapping.JmsDialect;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.apache.activemq.artemis.jms.client.ActiveMQObjectMessage;
import org.jspecify.annotations.Nullable;

/** How Artemis's core messages differ from plain JMS. */
final class ArtemisDialect implements JmsDialect {
    /** The header for a correlation id that is bytes, for which JMSCorrelationID is null. */
    private static final String CORRELATION_BYTES = "x-jms-correlation-bytes";

    @Override
    public Queue queue(Session session, String name) {
        return ActiveMQDestination.createQueue(name);
    }

    @Override
    public Topic topic(Session session, String name) {
        return ActiveMQDestination.createTopic(name);
    }

    @Override
    public void adjustHeaders(jakarta.jms.Message message, Map<String, FieldValue> headers) throws JMSException {
        headers.keySet().removeIf(name -> name.startsWith("_AMQ_LARGE_") || name.startsWith("_AMQ_ROUTE_TO"));
        byte[] correlation = message.getJMSCorrelationIDAsBytes();
        if (correlation != null && message.getJMSCorrelationID() == null) {
            headers.put(CORRELATION_BYTES, new FieldValue.Binary(FieldType.BYTES, correlation));
        }
    }

    /**
     * Only the client's JMS layer rejects bytes and names such as {@code x-trace}, so those are set on the core
     * message.
     */
    @Override
    public void setProperty(jakarta.jms.Message message, String name, @Nullable Object value) throws JMSException {
        if (value instanceof List || value instanceof Map) {
            throw new MessageFormatException("Artemis has no nested values");
        }
        if (name.equals(CORRELATION_BYTES) && value instanceof byte[] correlation) {
            message.setJMSCorrelationIDAsBytes(correlation);
            return;
        }
        try {
            message.setObjectProperty(name, value);
        } catch (JMSRuntimeException | MessageFormatException e) {
            core(message).putObjectProperty(name, value);
        }
    }

    /** A message that came over STOMP has no JMSMessageID. */
    @Override
    public Object identity(jakarta.jms.Message message) {
        return core(message).getMessageID();
    }

    @Override
    public long expiryMillis(jakarta.jms.Message message) throws JMSException {
        return HiddenExpiry.of(message);
    }

    @Override
    public byte[] untypedBody(jakarta.jms.Message message) {
        byte[] body = new byte[core(message).getBodySize()];
        core(message).getBodyBuffer().readBytes(body);
        return body;
    }

    @Override
    public jakarta.jms.Message untypedMessage(Session session, byte[] body) throws JMSException {
        jakarta.jms.Message message = session.createMessage();
        core(message).getBodyBuffer().writeBytes(body);
        return message;
    }

    private static ClientMessage core(jakarta.jms.Message message) {
        return ((ActiveMQMessage) message).getCoreMessage();
    }

    @Override
    public byte[] serialised(ObjectMessage message) {
        try {
            return requireNonNullElse((byte[]) serialisedField().get(message), new byte[0]);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @Override
    public ObjectMessage objectMessage(Session session, byte[] serialised) throws JMSException {
        ObjectMessage message = session.createObjectMessage();
        try {
            serialisedField().set(message, serialised);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
        return message;
    }

    /** The client has no accessor that does not deserialise. */
    private static Field serialisedField() throws NoSuchFieldException {
        Field field = ActiveMQObjectMessage.class.getDeclaredField("data");
        field.setAccessible(true);
        return field;
    }
}
