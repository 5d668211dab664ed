package mqsh.cli.driver.jms.mapping;

import jakarta.jms.JMSException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.Map;
import java.util.OptionalLong;
import mqsh.model.FieldValue;
import org.jspecify.annotations.Nullable;

/** How one vendor's names and messages differ from plain JMS. */
public interface JmsDialect {
    /** Builds the queue's JMS object, without asking the broker or creating the queue. */
    default Queue queue(Session session, String name) throws JMSException {
        return session.createQueue(name);
    }

    default Topic topic(Session session, String name) throws JMSException {
        return session.createTopic(name);
    }

    /**
     * Adds headers for what the vendor keeps outside the JMS properties, and removes those that only its transport
     * needs.
     */
    default void adjustHeaders(jakarta.jms.Message message, Map<String, FieldValue> headers) throws JMSException {}

    default void setProperty(jakarta.jms.Message message, String name, @Nullable Object value) throws JMSException {
        message.setObjectProperty(name, value);
    }

    /** A key that is unique among the messages of a queue. */
    default Object identity(jakarta.jms.Message message) throws JMSException {
        return String.valueOf(message.getJMSMessageID());
    }

    /** When the message expires, in milliseconds since 1970; 0 if it never does. */
    default long expiryMillis(jakarta.jms.Message message) throws JMSException {
        return message.getJMSExpiration();
    }

    /** When the broker dispatched the message, by the broker's clock. Empty if the vendor does not report it. */
    default OptionalLong dispatchMillis(jakarta.jms.Message message) {
        return OptionalLong.empty();
    }

    /** The body of a message that has none of the JMS body types. Only the vendor's own API can read such a body. */
    default byte[] untypedBody(jakarta.jms.Message message) {
        return new byte[0];
    }

    /** The reverse of {@link #untypedBody}; null if the provider has no such messages. */
    default jakarta.jms.@Nullable Message untypedMessage(Session session, byte[] body) throws JMSException {
        return null;
    }

    /** The serialised object, without deserialising it; null if the client does not give it out. */
    default byte @Nullable [] serialised(ObjectMessage message) throws JMSException {
        return null;
    }

    /** The reverse of {@link #serialised}; null if the client does not accept serialised bytes. */
    default @Nullable ObjectMessage objectMessage(Session session, byte[] serialised) throws JMSException {
        return null;
    }
}
