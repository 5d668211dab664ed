package mqsh.server.amqp1;

import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.ConnectionError;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;

/** An error that ends a link, a session or the connection, and says why. */
final class Amqp1Refusal extends RuntimeException {
    enum Ends {
        LINK,
        SESSION,
        CONNECTION
    }

    final Ends ends;
    final transient ErrorCondition error;

    Amqp1Refusal(Ends ends, Symbol condition, String reason) {
        super(reason, null, false, false);
        this.ends = ends;
        this.error = new ErrorCondition(condition, reason);
    }

    static Amqp1Refusal ofLink(Symbol condition, String reason) {
        return new Amqp1Refusal(Ends.LINK, condition, reason);
    }

    static Amqp1Refusal ofSession(Symbol condition, String reason) {
        return new Amqp1Refusal(Ends.SESSION, condition, reason);
    }

    static Amqp1Refusal ofConnection(Symbol condition, String reason) {
        return new Amqp1Refusal(Ends.CONNECTION, condition, reason);
    }

    /** As on RabbitMQ, a missing permission ends the session, and the broker's other refusals the link. */
    static Amqp1Refusal of(BrokerException why) {
        return new Amqp1Refusal(
                lacksPermission(why) ? Ends.SESSION : Ends.LINK, conditionOf(why.code()), why.getMessage());
    }

    static boolean lacksPermission(BrokerException why) {
        return why.is(BrokerException.Detail.NO_PERMISSION);
    }

    static Symbol conditionOf(ReplyCode code) {
        return switch (code) {
            case ACCESS_REFUSED -> AmqpError.UNAUTHORIZED_ACCESS;
            case NOT_FOUND, NO_ROUTE -> AmqpError.NOT_FOUND;
            case RESOURCE_LOCKED -> AmqpError.RESOURCE_LOCKED;
            case PRECONDITION_FAILED -> AmqpError.PRECONDITION_FAILED;
            case RESOURCE_ERROR -> AmqpError.RESOURCE_LIMIT_EXCEEDED;
            case NOT_ALLOWED -> AmqpError.NOT_ALLOWED;
            case NOT_IMPLEMENTED -> AmqpError.NOT_IMPLEMENTED;
            case CONNECTION_FORCED -> ConnectionError.CONNECTION_FORCED;
            default -> AmqpError.INTERNAL_ERROR;
        };
    }
}
