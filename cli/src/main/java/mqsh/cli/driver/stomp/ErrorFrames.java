package mqsh.cli.driver.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UnreachableException;
import mqsh.stomp.Frame;

/** What an ERROR frame means. */
final class ErrorFrames {
    private ErrorFrames() {}

    /** RabbitMQ explains itself in the body. ActiveMQ has a stack trace there, and the explanation in the header. */
    static String reason(Frame error) {
        String body = new String(error.body(), UTF_8).strip();
        String message = error.header("message", "");
        boolean bodyExplains = message.isEmpty() || (body.length() > message.length() && !body.contains("\n"));
        return (bodyExplains ? body : message).lines().findFirst().orElse("it gave no reason");
    }

    /**
     * RabbitMQ sends this ERROR in place of a message that arrives after its UNSUBSCRIBE, and keeps the connection
     * open.
     */
    static boolean isLateMessage(Frame error) {
        return "Subscription not found".equals(error.header("message"));
    }

    static Failure failure(Frame error, String broker) {
        String reason = reason(error);
        String message = broker + " says: " + reason;
        // For a temporary destination that no longer exists, ActiveMQ gives only its name.
        if (reason.startsWith("NOT_FOUND - no ")
                || reason.matches("temp-(queue|topic)://\\S+")
                || error.header("message", "").startsWith("Server cancelled")) {
            return new NotFoundException(message);
        }
        // Any other NOT_FOUND is about a queue whose node is down.
        return reason.matches(
                        "(NOT_FOUND|CONNECTION_FORCED|INTERNAL_ERROR|AMQP connection died|Connection to broker).*")
                ? new UnreachableException(message)
                : new ErrorFrameException(message, reason);
    }
}
