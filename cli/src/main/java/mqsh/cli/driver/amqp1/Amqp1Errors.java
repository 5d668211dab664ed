package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNullElse;

import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** Turns AMQP 1.0 error conditions into mqsh's errors. */
final class Amqp1Errors {

    private Amqp1Errors() {}

    /** @param event what the broker did, such as "closed the link" */
    static Failure of(@Nullable ErrorCondition error, String broker, String event) {
        if (error == null) {
            return new UnreachableException(broker + " " + event);
        }
        if (String.valueOf(error.getDescription()).contains("{mc_amqpl,")) {
            // The description is the stack trace of RabbitMQ's converter.
            return new UnsupportedException(
                    broker
                            + " cannot convert a message from AMQP 0-9-1, as happens with a decimal header. Read the queue over amqp://");
        }
        String condition = String.valueOf(error.getCondition());
        Failure.Kind kind = switch (condition) {
            case "amqp:not-found", "amqp:resource-deleted" -> NotFoundException::new;
            case "amqp:not-implemented" -> UnsupportedException::new;
            case "amqp:internal-error",
                    "amqp:illegal-state",
                    "amqp:connection:forced",
                    "amqp:connection:framing-error",
                    "amqp:link:detach-forced" -> UnreachableException::new;
            default -> RefusedException::new;
        };
        String reason = requireNonNullElse(error.getDescription(), condition);
        Failure failure = kind.create(broker + " " + event + ": " + reason, null);
        return reason.startsWith("user_id property")
                ? failure.and("Log in as that user, or add --drop-user-id")
                : failure;
    }
}
