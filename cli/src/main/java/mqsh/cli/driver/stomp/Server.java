package mqsh.cli.driver.stomp;

import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.HeaderOptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.SelectorText;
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
 * What STOMP leaves to each kind of server: how destinations are spelled, how messages are kept, and what can be learned
 * about a queue. This class is for a server that mqsh does not know, and assumes the worst. Its subclasses know better.
 */
class Server {
    final StompBroker broker;
    final Greeting greeting;

    Server(StompBroker broker, Greeting greeting) {
        this.broker = broker;
        this.greeting = greeting;
    }

    static Server of(StompBroker broker, Greeting greeting) {
        // A broker names itself or the session. Spring's simple one does neither.
        if (greeting.server().isEmpty() && greeting.session().isEmpty() && broker.endpoint.webSocket) {
            return new SpringServer(broker, greeting);
        }
        return switch (greeting.product()) {
            case "RabbitMQ" -> new RabbitMqServer(broker, greeting);
            case "mqsh" -> new EmbeddedServer(broker, greeting);
            case "ActiveMQ" -> new ActiveMqServer(broker, greeting);
            default ->
                greeting.server().contains("Artemis")
                        ? new ArtemisServer(broker, greeting)
                        : new Server(broker, greeting);
        };
    }

    /** Whether it has queues, receipts and acknowledgements at all. */
    boolean keepsMessages() {
        return true;
    }

    boolean checksExistence() {
        return false;
    }

    /** One spelling for each place. */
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

    /** Behind a WebSocket may stand a Spring application that handles such a path itself, and relays only the rest. */
    boolean mayBeApplication(Destination destination) {
        return broker.endpoint.mayBeApplication() && isApplicationPath(destination);
    }

    boolean givesReceiptsFor(Destination destination) {
        return !mayBeApplication(destination);
    }

    /** Whether it is sure to have handled no frame after one that it refused. */
    boolean stopsAtRefusal() {
        return false;
    }

    Translation translation() {
        return new Translation(broker);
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
    Optional<String> messageId(StompLink link, long nth) {
        return Optional.empty();
    }

    /** The SUBSCRIBE, without its id, for a destination that holds no messages. Null where they come unasked. */
    @Nullable
    Frame listening(ReadRequest request) {
        return subscribing(path(request.from()), request);
    }

    /** Where a topic's subscription takes acknowledgements: whether this message is surely no queue's. */
    boolean isFromTopic(Frame message, ReadRequest request) {
        return true;
    }

    /** Fails if reading it would do harm that is this server's own. */
    ServerQueue queue(ReadRequest request) {
        return new UnknownQueue(broker, request, subscribing(path(request.from()), request));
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
            if (!FrameEncoder.carries(greeting.version(), name, value)) {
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

    /** A server that does not know the header ignores it. */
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

    /** For the property reply-to. */
    String replyAddress(Destination destination) {
        return destination instanceof Destination.Queue ? destination.name() : path(destination);
    }

    Destination replyDestination(String address) {
        return Destination.parse(address);
    }

    /** A path that no broker owns, such as {@code /app/greet}. */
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
