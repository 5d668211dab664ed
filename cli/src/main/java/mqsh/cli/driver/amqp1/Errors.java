package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNullElse;

import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** A broker's error conditions as exit codes. */
final class Errors {

    private Errors() {}

    /** @param event what the broker did, such as "closed the link" */
    static Failure of(@Nullable ErrorCondition error, String broker, String event) {
        if (error == null) {
            return new Failure(ExitCode.UNREACHABLE, broker + " " + event);
        }
        String condition = String.valueOf(error.getCondition());
        ExitCode code = switch (condition) {
            case "amqp:not-found", "amqp:resource-deleted" -> ExitCode.NOT_FOUND;
            case "amqp:not-implemented" -> ExitCode.UNSUPPORTED;
            case "amqp:internal-error",
                    "amqp:illegal-state",
                    "amqp:connection:forced",
                    "amqp:connection:framing-error",
                    "amqp:link:detach-forced" -> ExitCode.UNREACHABLE;
            default -> ExitCode.REFUSED;
        };
        String reason = requireNonNullElse(error.getDescription(), condition);
        Failure failure = new Failure(code, broker + " " + event + ": " + reason);
        return reason.startsWith("user_id property")
                ? failure.and("Log in as that user, or add --drop-user-id")
                : failure;
    }
}
