package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.Tracing;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NoSuchQueueException;
import org.jspecify.annotations.Nullable;

/** A STOMP server. What differs between kinds of server is its {@link Server}'s to say. */
final class StompBroker implements Broker, Publishing, Reading, Tracing {
    final StompEndpoint endpoint;
    final StompLinks links = new StompLinks(this::dial);

    /** Where a thread waits for answers in a temporary queue. Its request must leave by the same connection. */
    final Map<Thread, StompLink> asking = new ConcurrentHashMap<>();

    private volatile @Nullable Server server;

    StompBroker(StompEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public String name() {
        return endpoint.name();
    }

    @Override
    public boolean can(Ability ability) {
        return switch (ability) {
            case CONFIRM, ACKNOWLEDGE -> server().keepsMessages();
            case CHECK_EXISTENCE -> server().checksExistence();
            case BROWSE -> false;
        };
    }

    @Override
    public String identify() {
        return links.ask(StompLink::greeting).toString();
    }

    @Override
    public boolean holdsMessages(Destination destination) {
        return server().holdsMessages(destination);
    }

    @Override
    public Destination canonical(Destination destination) {
        return server().canonical(destination);
    }

    @Override
    public <T> Optional<T> capability(Class<T> type) {
        return type == Requesting.class
                ? Optional.of(type.cast(new StompRequesting(this)))
                : Broker.super.capability(type);
    }

    @Override
    public Publisher publisher(PublishRequest request, Publisher.Listener listener) {
        return new StompPublisher(this, request, listener);
    }

    @Override
    public Source read(ReadRequest request) {
        if (holdsMessages(request.from())) {
            return QueueSource.open(this, request);
        }
        if (request.span() == ReadRequest.Span.BACKLOG) {
            throw cannot("keep messages in " + request.from() + " until they are read. Listen with subscribe");
        }
        return LiveSource.onSession(this, request);
    }

    @Override
    public Runnable trace(Consumer<String> reader) {
        return endpoint.log.lines.trace(reader);
    }

    Server server() {
        if (server == null) {
            links.ask(StompLink::greeting);
        }
        return requireNonNull(server);
    }

    /** A shell may outlive a server, and meet another version in its place. */
    private StompLink dial() {
        StompLink link = endpoint.dial();
        Server known = server;
        if (known == null || !known.greeting.server().equals(link.greeting().server())) {
            server = Server.of(this, link.greeting());
        }
        return link;
    }

    Failure missingQueue(String queue) {
        return new NoSuchQueueException(name(), queue).and("To create it, send to it with --create");
    }

    @Override
    public void close() {
        links.close();
    }
}
