package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.OptionalInt;

/** A session, and how the messages that it receives are acknowledged. */
record Taking(Session session, Taking.Kind kind) {
    enum Kind {
        /** On receipt: for topics and temporary queues, whose messages nobody else could get. */
        AT_ONCE,
        /** Each by itself, in any order. */
        INDIVIDUAL,
        /** A commit covers all that was received, so only one message may be out at a time. */
        COMMIT
    }

    static Taking atOnce(Lease lease) throws JMSException {
        return new Taking(lease.session(), Kind.AT_ONCE);
    }

    static Taking carefully(Vendor vendor, Lease lease) throws JMSException {
        OptionalInt mode = vendor.individualAcknowledgement();
        return new Taking(
                lease.session(mode.orElse(Session.SESSION_TRANSACTED)),
                mode.isPresent() ? Kind.INDIVIDUAL : Kind.COMMIT);
    }

    void acknowledge(jakarta.jms.Message message) throws JMSException {
        if (kind == Kind.COMMIT) {
            session.commit();
        } else {
            message.acknowledge();
        }
    }
}
