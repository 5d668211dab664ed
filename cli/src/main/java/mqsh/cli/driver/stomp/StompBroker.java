package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNull;

import java.util.List;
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
import mqsh.cli.support.Suggestions;
import org.jspecify.annotations.Nullable;

/** A STOMP server. Whatever differs between kinds of server is delegated to a {@link StompDialect}. */
final class StompBroker implements Broker, Publishing, Reading, Tracing {
    final StompEndpoint endpoint;
    final StompConnections connections = new StompConnections(this::dial);

    /**
     * For each thread that waits for answers in a temporary queue, that queue's connection. The request must be sent on
     * the same one.
     */
    final Map<Thread, StompClientConnection> replyConnections = new ConcurrentHashMap<>();

    private volatile @Nullable StompDialect dialect;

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
            case CONFIRM, ACKNOWLEDGE -> dialect().keepsMessages();

            case BROWSE -> false;
        };
    }

    @Override
    public String identify() {
        return connections.ask(StompClientConnection::connectedFrame).toString();
    }

    @Override
    public boolean holdsMessages(Destination destination) {
        return dialect().holdsMessages(destination);
    }

    @Override
    public Destination canonical(Destination destination) {
        return dialect().canonical(destination);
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
        return LiveSubscriptionSource.onSession(this, request);
    }

    @Override
    public Runnable trace(Consumer<String> reader) {
        return endpoint.log.lines.trace(reader);
    }

    StompDialect dialect() {
        if (dialect == null) {
            connections.ask(StompClientConnection::connectedFrame);
        }
        return requireNonNull(dialect);
    }

    /** The dialect is chosen again if the server has changed, since a shell may outlive an upgrade. */
    private StompClientConnection dial() {
        StompClientConnection connection = endpoint.dial();
        StompDialect known = dialect;
        if (known == null
                || !known.connectedFrame
                        .serverHeader()
                        .equals(connection.connectedFrame().serverHeader())) {
            dialect = StompDialect.of(this, connection.connectedFrame());
        }
        return connection;
    }

    Failure missingQueue(String queue) {
        return Suggestions.missing("queue", queue, "on " + name(), List.of())
                .and("To create it, send to it with --create");
    }

    @Override
    public void close() {
        connections.close();
    }
}
