package mqsh.cli.command.message.request;

import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.model.FieldValue;
import mqsh.stomp.MessageHeaders;

/**
 * Resolves Spring's {@code /user/...} destinations. The embedded broker marks each message to {@code /app/...} with the
 * connection that sent it.
 */
final class SpringUserDestinations {
    private SpringUserDestinations() {}

    static boolean isMarked(Delivery request) {
        return request.message().properties().header(MessageHeaders.SENDER) != null;
    }

    /**
     * Turns {@code /user/queue/x} into the sender's own queue, as Spring's {@code @SendToUser} does. Other destinations
     * stay as they are.
     */
    static Destination resolve(Destination to, Delivery request) {
        if (to instanceof Destination.Path
                && request.message().properties().header(MessageHeaders.SENDER) instanceof FieldValue.Text sender) {
            String prefix = sender.value().substring(0, sender.value().lastIndexOf('/') + 1);
            if (!prefix.isEmpty()
                    && (to.name().startsWith(prefix + "queue/") || to.name().startsWith(prefix + "topic/"))) {
                return new Destination.Path(sender.value() + "/" + to.name().substring(prefix.length()));
            }
        }
        return to;
    }
}
