package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Optional;
import java.util.function.Function;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.HostOrder;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.model.Property;
import mqsh.model.version.RabbitMqVersion;
import org.jspecify.annotations.Nullable;

/** One broker, the connections that are open to it, and the peer that knows its kind. */
final class Amqp1Broker implements Broker, Publishing, Reading, Requesting {
    private static final int MAX_IDLE = 3;

    final Amqp1Endpoint endpoint;

    private final HostOrder hosts = new HostOrder();
    private final ArrayDeque<SessionConnection> idle = new ArrayDeque<>();
    private volatile @Nullable Peer peer;

    Amqp1Broker(Amqp1Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public String name() {
        return endpoint.name();
    }

    @Override
    public boolean can(Ability ability) {
        return ability != Ability.CHECK_EXISTENCE || peer().knowsDestinations();
    }

    @Override
    public String identify() {
        release(borrow());
        return peer().identity.toString();
    }

    @Override
    public Destination canonical(Destination destination) {
        return peer().canonical(destination);
    }

    @Override
    public <T> Optional<T> capability(Class<T> type) {
        return type.isInstance(this) ? Optional.of(type.cast(this)) : peer().capability(type);
    }

    @Override
    public Publisher publisher(PublishRequest request, Publisher.Listener listener) {
        return new Amqp1Publisher(this, request, listener);
    }

    @Override
    public Source read(ReadRequest request) {
        return peer().read(request);
    }

    @Override
    public Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo) {
        if (replyTo == null) {
            LinkSource own = LinkSource.open(this, request, peer().temporaryQueue());
            return new Replies(peer().replyTo(own.address()), true, own);
        }
        Source source = read(new ReadRequest(
                replyTo,
                ReadRequest.Mode.TAKE_MATCHING,
                request.span(),
                request.limit(),
                request.force(),
                request.options(),
                request.notices()));
        return new Replies(peer().replyTo(replyTo), true, source);
    }

    @Override
    public Optional<Destination> replyDestination(Delivery request) {
        return Optional.ofNullable(request.message().properties().text(Property.REPLY_TO))
                .filter(address -> !address.isEmpty())
                .map(address -> peer().replyDestination(address, request.message()));
    }

    Peer peer() {
        if (peer == null) {
            release(borrow());
        }
        return requireNonNull(peer);
    }

    /** For the caller alone, until it is released. */
    SessionConnection borrow() {
        synchronized (idle) {
            idle.removeIf(connection -> connection.failure() != null);
            if (!idle.isEmpty()) {
                return idle.pop();
            }
        }
        SessionConnection connection = hosts.first(
                endpoint.target().url().hosts(),
                host -> SessionConnection.over(Amqp1Dialer.dial(endpoint, host), name()));
        try {
            meet(connection);
        } catch (Failure failure) {
            connection.close();
            throw failure;
        }
        return connection;
    }

    /** It must have no link left, or have failed. */
    void release(SessionConnection connection) {
        synchronized (idle) {
            if (connection.failure() == null && idle.size() < MAX_IDLE) {
                idle.push(connection);
                return;
            }
        }
        connection.close();
    }

    /** Runs a question. After a failure the connection is closed, since it may have links left. */
    <T> T ask(Function<SessionConnection, T> question) {
        SessionConnection connection = borrow();
        try {
            return question.apply(connection);
        } catch (RuntimeException failure) {
            connection.close();
            throw failure;
        } finally {
            release(connection);
        }
    }

    private synchronized void meet(SessionConnection connection) {
        if (peer != null) {
            return;
        }
        String product = connection.property("product");
        ServerIdentity identity = new ServerIdentity(
                product,
                connection.property("version"),
                connection.property("platform").equals("mqsh"));
        if (product.equals("RabbitMQ") && identity.isAtLeast(RabbitMqVersion.V4_0)) {
            peer = new RabbitMqPeer(this, identity);
        } else if (product.equals("RabbitMQ")) {
            throw cannot("be used over AMQP 1.0 before RabbitMQ 4.0. Write amqp://");
        } else if (endpoint.vhost() != null) {
            throw new UsageException(name() + " is no RabbitMQ, so it has no virtual host '" + endpoint.vhost()
                    + "'. Leave it out; for Qpid's, write ?hostname=NAME");
        } else {
            peer = product.contains("artemis") ? new ArtemisPeer(this, identity) : new Peer(this, identity);
        }
    }

    @Override
    public void close() {
        synchronized (idle) {
            idle.forEach(SessionConnection::close);
            idle.clear();
        }
        Peer known = peer;
        if (known != null) {
            known.close();
        }
    }
}
