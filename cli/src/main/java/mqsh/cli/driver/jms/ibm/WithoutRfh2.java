package mqsh.cli.driver.jms.ibm;

import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.StreamMessage;
import java.util.Enumeration;
import java.util.function.Consumer;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UnexpectedException;

/**
 * Reports what {@code targetClient=1} loses. IBM's client then silently leaves out the RFH2 header and all that it
 * holds.
 */
record WithoutRfh2(LossGuard losses) implements Consumer<Message> {
    private static final String WHY = "targetClient=1 leaves out the RFH2 header";
    /** The properties that the message descriptor carries, and those that every broker assigns anew. */
    private static final String NO_LOSS = "JMS_IBM_.*|JMSX.*|mqsh_message_id|mqsh_timestamp";

    static boolean isAskedBy(String queue) {
        return queue.matches("(?i).*[?&]targetClient=1(&.*)?");
    }

    @Override
    public void accept(Message message) {
        if (message instanceof MapMessage || message instanceof StreamMessage) {
            losses.refuseIfResentElseWarn("the type of a map or stream message", WHY);
        }
        try {
            if (message.getJMSType() != null) {
                losses.refuseIfResentElseWarn("the property type", WHY);
            }
            for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
                String name = names.nextElement().toString();
                if (!name.matches(NO_LOSS)) {
                    losses.refuseIfResentElseWarn("the header '" + name + "'", WHY);
                }
            }
        } catch (JMSException e) {
            throw new UnexpectedException("cannot read a message's own headers: " + Causes.reason(e), e);
        }
    }
}
