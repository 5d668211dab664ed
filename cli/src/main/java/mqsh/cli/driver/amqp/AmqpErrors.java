package mqsh.cli.driver.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import java.util.regex.Pattern;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;

/** Turns the client's exceptions into failures. */
final class AmqpErrors {
    /** The broker's reason for closing a channel or a connection. */
    record Closing(int code, String text) {}

    /** RabbitMQ's words for a name that does not exist, and LavinMQ's. */
    private static final Pattern MISSING =
            Pattern.compile("(?is)no .*|(queue|exchange) '.*' (doesn't exists?|not declared|not found)");

    private AmqpErrors() {}

    static Failure translate(Throwable thrown, String broker) {
        Closing closing = closedByBroker(thrown);
        if (closing == null) {
            String reason = Failure.reason(thrown);
            String why = reason.equals("EOFException")
                    ? ""
                    : " (" + (reason.equals("TimeoutException") ? "it stopped answering" : reason) + ")";
            return new Failure(ExitCode.UNREACHABLE, "lost the connection to " + broker + why, thrown);
        }
        String reason = closing.text().replaceFirst("^[A-Z_]+ - ", "");
        return switch (closing.code()) {
            // RabbitMQ also answers 404 for a queue that exists but whose node is down, or that has no leader.
            case AMQP.NOT_FOUND ->
                new Failure(
                        MISSING.matcher(reason).matches() ? ExitCode.NOT_FOUND : ExitCode.UNREACHABLE,
                        broker + " says: " + reason,
                        thrown);
            case AMQP.CONNECTION_FORCED ->
                new Failure(ExitCode.UNREACHABLE, broker + " closed the connection: " + reason, thrown);
            case AMQP.NOT_IMPLEMENTED ->
                new Failure(ExitCode.UNSUPPORTED, broker + " cannot do that: " + reason, thrown);
            case AMQP.ACCESS_REFUSED,
                    AMQP.RESOURCE_LOCKED,
                    AMQP.PRECONDITION_FAILED,
                    AMQP.NOT_ALLOWED,
                    AMQP.COMMAND_INVALID,
                    AMQP.CONTENT_TOO_LARGE ->
                new Failure(ExitCode.REFUSED, broker + " refused: " + reason, thrown).and(advice(reason));
            default -> new Failure(ExitCode.OTHER, broker + " failed: " + closing.text(), thrown);
        };
    }

    static @Nullable Closing closedByBroker(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof ShutdownSignalException signal && !signal.isInitiatedByApplication()) {
                if (signal.getReason() instanceof AMQP.Channel.Close close) {
                    return new Closing(close.getReplyCode(), close.getReplyText());
                }
                if (signal.getReason() instanceof AMQP.Connection.Close close) {
                    return new Closing(close.getReplyCode(), close.getReplyText());
                }
            }
        }
        return null;
    }

    /** For the refusals that RabbitMQ tells apart only by their wording. */
    static boolean brokerSays(Throwable thrown, String words) {
        Closing closing = closedByBroker(thrown);
        return closing != null && closing.text().contains(words);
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
