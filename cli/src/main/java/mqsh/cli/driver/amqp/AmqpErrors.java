package mqsh.cli.driver.amqp;

import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.regex.Pattern;
import mqsh.cli.driver.amqp.client.ClosedByBroker;
import mqsh.cli.error.BrokerRefusedException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.ConnectionLostException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import org.jspecify.annotations.Nullable;

/** Turns the client's exceptions into failures. */
final class AmqpErrors {
    /** RabbitMQ's words for a name that does not exist, and LavinMQ's. */
    private static final Pattern MISSING =
            Pattern.compile("(?is)no .*|(queue|exchange) '.*' (doesn't exists?|not declared|not found)");

    private AmqpErrors() {}

    static Failure translate(IOException thrown, String broker) {
        if (!(thrown instanceof ClosedByBroker closing)) {
            String why = thrown instanceof SocketTimeoutException ? "it stopped answering" : Causes.reason(thrown);
            return new ConnectionLostException(broker, thrown instanceof EOFException ? "" : why, thrown);
        }
        String reason = closing.getMessage().replaceFirst("^[A-Z_]+ - ", "");
        return switch (closing.code()) {
            // RabbitMQ also answers 404 for a queue that exists but whose node is down, or that has no leader.
            case ClosedByBroker.NOT_FOUND ->
                MISSING.matcher(reason).matches()
                        ? new NotFoundException(broker + " says: " + reason, thrown)
                        : new UnreachableException(broker + " says: " + reason, thrown);
            case ClosedByBroker.CONNECTION_FORCED ->
                new UnreachableException(broker + " closed the connection: " + reason, thrown);
            case ClosedByBroker.NOT_IMPLEMENTED ->
                new UnsupportedException(broker + " cannot do that: " + reason, thrown);
            case ClosedByBroker.ACCESS_REFUSED,
                    ClosedByBroker.RESOURCE_LOCKED,
                    ClosedByBroker.PRECONDITION_FAILED,
                    ClosedByBroker.NOT_ALLOWED,
                    ClosedByBroker.COMMAND_INVALID,
                    ClosedByBroker.CONTENT_TOO_LARGE ->
                new BrokerRefusedException(broker, reason, thrown).and(advice(reason));
            default -> new UnexpectedException(broker + " failed: " + closing.getMessage(), thrown);
        };
    }

    static @Nullable ClosedByBroker closedByBroker(Failure failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ClosedByBroker closing) {
                return closing;
            }
        }
        return null;
    }

    /** For the refusals that RabbitMQ tells apart only by their wording. */
    static boolean brokerSays(Failure failure, String words) {
        ClosedByBroker closing = closedByBroker(failure);
        return closing != null && closing.getMessage().contains(words);
    }

    private static String advice(String reason) {
        if (reason.startsWith("user_id property")) {
            return "Log in as that user, or leave the property out: --drop-user-id does so for messages that have it";
        }
        if (reason.startsWith("inequivalent arg")) {
            return "It exists with other settings: use those, or delete it first";
        }
        return reason.contains("refused for user") ? "Check the user's permissions" : "";
    }
}
