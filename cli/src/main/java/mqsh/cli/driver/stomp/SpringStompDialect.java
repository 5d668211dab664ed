package mqsh.cli.driver.stomp;

import java.util.Map;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.error.UsageException;
import mqsh.model.Message;
import mqsh.model.Utf8;

/** Spring's simple broker: no receipts, no acknowledgements, and nothing is kept. */
final class SpringStompDialect extends StompDialect {
    SpringStompDialect(StompBroker broker, ConnectedFrame connectedFrame) {
        super(broker, connectedFrame);
    }

    @Override
    boolean keepsMessages() {
        return false;
    }

    @Override
    boolean holdsMessages(Destination destination) {
        return false;
    }

    @Override
    boolean givesReceiptsFor(Destination destination) {
        return false;
    }

    @Override
    StompRoute route(Destination to, PublishRequest request, Runnable flush) {
        return plainRoute(to);
    }

    @Override
    FrameMapping mapping() {
        return new FrameMapping(broker) {
            /** Spring passes any other content type on as text, in which it replaces what is not UTF-8. */
            @Override
            void adapt(Map<String, String> headers, Message message, PublishRequest request, LossGuard losses) {
                super.adapt(headers, message, request, losses);
                if (Utf8.decodeOrNull(message.body()) == null) {
                    headers.putIfAbsent("content-type", "application/octet-stream");
                    if (!headers.getOrDefault("content-type", "").matches("(?is)application/octet-stream\\s*(;.*)?")) {
                        throw broker.cannot("pass on a body that is not UTF-8, unless its content type is "
                                + "application/octet-stream. Give that, or none");
                    }
                }
            }
        };
    }

    @Override
    Destination privateReplies() {
        throw new UsageException("Spring answers requests to its application, such as /app/greet. For any other, "
                + "say where the answer arrives with --reply-to");
    }
}
