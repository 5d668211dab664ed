package mqsh.cli.driver.jms.activemq;

import jakarta.jms.JMSException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.OptionalLong;
import java.util.zip.InflaterInputStream;
import mqsh.cli.driver.activemq.ActiveMqDeaths;
import mqsh.cli.driver.jms.mapping.JmsDialect;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.model.FieldValue;
import org.apache.activemq.command.ActiveMQBlobMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQObjectMessage;
import org.apache.activemq.util.ByteSequence;

/** How OpenWire messages differ from plain JMS. */
final class ActiveMqDialect implements JmsDialect {
    @Override
    public void adjustHeaders(jakarta.jms.Message message, Map<String, FieldValue> headers) throws JMSException {
        if (message instanceof ActiveMQBlobMessage) {
            throw new UnsupportedException(
                    "the message " + message.getJMSMessageID()
                            + " is a BlobMessage, whose body lies on another server. It was left where it is. Pass over it with --selector");
        }
        headers.remove(JobScheduler.TYPE);
        ActiveMQMessage own = (ActiveMQMessage) message;
        if (own.getOriginalDestination() != null
                && (headers.containsKey(ActiveMqDeaths.CAUSE) || headers.containsKey(ActiveMqDeaths.STAMP))) {
            headers.put(
                    ActiveMqDeaths.ORIGIN,
                    FieldValue.of(own.getOriginalDestination().getQualifiedName()));
            if (own.getBrokerInTime() > 0) {
                headers.put(ActiveMqDeaths.TIME, FieldValue.of(own.getBrokerInTime()));
            }
        }
    }

    @Override
    public OptionalLong dispatchMillis(jakarta.jms.Message message) {
        long time = ((ActiveMQMessage) message).getBrokerOutTime();
        return time > 0 ? OptionalLong.of(time) : OptionalLong.empty();
    }

    @Override
    public byte[] serialised(ObjectMessage message) {
        ActiveMQObjectMessage own = (ActiveMQObjectMessage) message;
        ByteSequence content = own.getContent();
        if (content == null) {
            return new byte[0];
        }
        InputStream stored = new ByteArrayInputStream(content.getData(), content.getOffset(), content.getLength());
        try (InputStream in = own.isCompressed() ? new InflaterInputStream(stored) : stored) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UnexpectedException(
                    "cannot decompress the message " + own.getJMSMessageID() + ": " + Causes.reason(e), e);
        }
    }

    @Override
    public ObjectMessage objectMessage(Session session, byte[] serialised) throws JMSException {
        ActiveMQObjectMessage message = (ActiveMQObjectMessage) session.createObjectMessage();
        message.setContent(new ByteSequence(serialised));
        return message;
    }
}
