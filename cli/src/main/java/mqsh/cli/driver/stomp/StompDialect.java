package mqsh.cli.driver.stomp;

import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.SelectorText;
import mqsh.cli.driver.http.HeaderOptions;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.NoExchangesException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.FrameEncoder;
import mqsh.stomp.Paths;
import org.jspecify.annotations.Nullable;

/**
 * The behaviour that the STOMP standard leaves to each kind of server: how destinations are written, how messages are
 * kept, and what can be learned about a queue. This base class serves an unknown server, and assumes the worst. Each
 * known kind has a subclass.
 */
class StompDialect {
    final StompBroker broker;
    final ConnectedFrame connectedFrame;

    StompDialect(StompBroker broker, ConnectedFrame connectedFrame) {
        this.broker = broker;
        this.connectedFrame = connectedFrame;
    }

    static StompDialect of(StompBroker broker, ConnectedFrame connectedFrame) {
        // Every broker sends a server or a session header. Spring's simple broker sends neither.
        if (connectedFrame.serverHeader().isEmpty()
                && connectedFrame.session().isEmpty()
                && broker.endpoint.webSocket) {
            return new SpringStompDialect(broker, connectedFrame);
        }
        return switch (connectedFrame.product()) {
            case "RabbitMQ" -> new RabbitMqStompDialect(broker, connectedFrame);
            case "mqsh" -> new EmbeddedStompDialect(broker, connectedFrame);
            case "ActiveMQ" -> new ActiveMqStompDialect(broker, connectedFrame);
            default ->
                connectedFrame.serverHeader().contains("Artemis")
                        ? new ArtemisStompDialect(broker, connectedFrame)
                        : new StompDialect(broker, connectedFrame);
        };
    }

    /** Whether it has queues, receipts and acknowledgements at all. */
    boolean keepsMessages() {
        return true;
    }

    /** The one form of a destination that can be written in several ways. */
    Destination canonical(Destination destination) {
        return destination;
    }

    boolean holdsMessages(Destination destination) {
        return canonical(destination).holdsMessages() && !isTemporary(destination) && !mayBeApplication(destination);
    }

    String path(Destination destination) {
        if (destination instanceof Destination.Exchange) {
            throw new NoExchangesException("this STOMP server");
        }
        String prefix = destination instanceof Destination.Topic ? Paths.TOPIC : Paths.QUEUE;
        return destination instanceof Destination.Path ? destination.name() : prefix + destination.name();
    }

    /**
     * Whether a Spring application behind the WebSocket may handle this path itself, and not relay it to the broker.
     */
    boolean mayBeApplication(Destination destination) {
        return broker.endpoint.mayBeApplication() && isApplicationPath(destination);
    }

    boolean givesReceiptsFor(Destination destination) {
        return !mayBeApplication(destination);
    }

    /** Whether the server is known to ignore every frame after one that it refused. */
    boolean stopsAtRefusal() {
        return false;
    }

    FrameMapping mapping() {
        return new FrameMapping(broker);
    }

    /**
     * Fails if messages should not be sent there.
     *
     * @param flush waits until all that was sent has arrived
     */
    StompRoute route(Destination to, PublishRequest request, Runnable flush) {
        if (!(to instanceof Destination.Topic)) {
            DestinationFacts.unknown("it does not know this kind of STOMP server")
                    .require(to, request);
        }
        return plainRoute(to);
    }

    final StompRoute plainRoute(Destination to) {
        return new StompRoute(to, path(to), givesReceiptsFor(to));
    }

    /** The id that the server gave to a connection's nth message, where that can be known. */
    Optional<String> messageId(StompClientConnection connection, long nth) {
        return Optional.empty();
    }

    /**
     * The SUBSCRIBE frame, without its id, for a destination that holds no messages. Null if the server delivers
     * without one.
     */
    @Nullable
    Frame listening(ReadRequest request) {
        return subscribing(path(request.from()), request);
    }

    /**
     * For a topic subscription that acknowledges: whether this message is known to come from the topic, and not from a
     * queue.
     */
    boolean isFromTopic(Frame message, ReadRequest request) {
        return true;
    }

    /** Fails if something specific to this kind of server makes reading the queue harmful. */
    StompQueue queue(ReadRequest request) {
        return new UnknownStompQueue(broker, request, subscribing(path(request.from()), request));
    }

    final Frame subscribing(String path, ReadRequest request) {
        Frame frame = Frame.of(Command.SUBSCRIBE, Frame.DESTINATION, path, "ack", "auto");
        String selector = SelectorText.given(request);
        if (selector != null) {
            requireSelectors(request);
            frame.headers().put("selector", selector);
        }
        addGivenHeaders(frame, request);
        frame.headers().forEach((name, value) -> {
            if (!FrameEncoder.carries(connectedFrame.version(), name, value)) {
                throw broker.cannot("take a line break in a destination or a selector");
            }
        });
        return frame;
    }

    private void addGivenHeaders(Frame frame, ReadRequest request) {
        HeaderOptions.parse(request.options(), DriverOption.SUBSCRIBE_HEADER).forEach((name, value) -> {
            if (frame.header(name) != null || name.equals("id") || name.equals(Frame.RECEIPT)) {
                throw new UsageException("-H cannot set '" + name + "', which mqsh sets itself");
            }
            if (holdsMessages(request.from()) && !request.force()) {
                throw new RefusedException("mqsh cannot tell what the header '" + name + "' does to " + request.from()
                        + " or its messages. To send it anyway, add --force");
            }
            frame.headers().put(name, value);
        });
    }

    /** Fails if a selector is unsafe here. A server without selectors silently ignores the header. */
    void requireSelectors(ReadRequest request) {
        if (holdsMessages(request.from()) && !request.force()) {
            throw new RefusedException(
                    broker.name() + " may ignore the selector, and mqsh would then take every message from "
                            + request.from() + ". If you know that it has selectors, add --force");
        }
        request.notices().accept("this server may ignore the selector, and will not say so");
    }

    /** Whether a selector can pick a request's answers out of a shared queue. */
    boolean selectsAnswers() {
        return false;
    }

    /** A destination for answers that no one else knows. */
    Destination privateReplies() {
        return new Destination.Path(Paths.TOPIC + "mqsh-reply-" + UUID.randomUUID());
    }

    /** The destination as the value of the reply-to property. */
    String replyAddress(Destination destination) {
        return destination instanceof Destination.Queue ? destination.name() : path(destination);
    }

    Destination replyDestination(String address) {
        return Destination.parse(address);
    }

    /** Whether the path has none of the brokers' own prefixes, as with {@code /app/greet}. */
    static boolean isApplicationPath(Destination destination) {
        return destination instanceof Destination.Path
                && !isTemporary(destination)
                && Stream.of("/amq/", Paths.EXCHANGE, Paths.REPLY_QUEUE, Paths.TOPIC)
                        .noneMatch(destination.name()::startsWith);
    }

    static boolean isTemporary(Destination destination) {
        return destination instanceof Destination.Path
                && destination.name().matches("(?s)/(remote-)?temp-(queue|topic)/.*");
    }
}
