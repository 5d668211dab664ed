package mqsh.cli.driver.jms;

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
    /** Only names the queue: it asks the broker nothing and creates nothing. */
    default Queue queue(Session session, String name) throws JMSException {
        return session.createQueue(name);
    }

    default Topic topic(Session session, String name) throws JMSException {
        return session.createTopic(name);
    }

    /** Shows what the vendor keeps outside the JMS properties, or hides what only its transport needs. */
    default void adjustHeaders(jakarta.jms.Message message, Map<String, FieldValue> headers) throws JMSException {}

    default void setProperty(jakarta.jms.Message message, String name, @Nullable Object value) throws JMSException {
        message.setObjectProperty(name, value);
    }

    /** What tells a message from the others in its queue. */
    default Object identity(jakarta.jms.Message message) throws JMSException {
        return String.valueOf(message.getJMSMessageID());
    }

    /** 0 for never. */
    default long expiryMillis(jakarta.jms.Message message) throws JMSException {
        return message.getJMSExpiration();
    }

    /** When the broker sent the message out, by its own clock, if it says. */
    default OptionalLong dispatchMillis(jakarta.jms.Message message) {
        return OptionalLong.empty();
    }

    /** The body of a message that is of no JMS kind. JMS gives it none, but the vendor's own API may. */
    default byte[] untypedBody(jakarta.jms.Message message) {
        return new byte[0];
    }

    /** The reverse; null if the provider has no such message. */
    default jakarta.jms.@Nullable Message untypedMessage(Session session, byte[] body) throws JMSException {
        return null;
    }

    /** The serialised object, without deserialising it; null if the client does not give it out. */
    default byte @Nullable [] serialised(ObjectMessage message) throws JMSException {
        return null;
    }

    /** The reverse; null if the client does not take one. */
    default @Nullable ObjectMessage objectMessage(Session session, byte[] serialised) throws JMSException {
        return null;
    }
}
