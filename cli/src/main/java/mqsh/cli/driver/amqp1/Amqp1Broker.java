package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Optional;
import java.util.function.Function;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.model.Property;
import mqsh.model.version.RabbitMqVersion;
import org.jspecify.annotations.Nullable;

/** An AMQP 1.0 broker. It pools connections, and leaves what differs between products to a {@link BrokerKind}. */
final class Amqp1Broker implements Broker, Publishing, Reading, Requesting {
    private static final int MAX_IDLE = 3;

    final Amqp1Endpoint endpoint;

    private final HostOrder hosts = new HostOrder();
    private final ArrayDeque<Amqp1ClientConnection> idle = new ArrayDeque<>();
    private volatile @Nullable BrokerKind kind;

    Amqp1Broker(Amqp1Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public String name() {
        return endpoint.name();
    }

    @Override
    public boolean can(Ability ability) {
        return true;
    }

    @Override
    public String identify() {
        release(borrow());
        return kind().identity.toString();
    }

    @Override
    public Destination canonical(Destination destination) {
        return kind().canonical(destination);
    }

    @Override
    public <T> Optional<T> capability(Class<T> type) {
        return type.isInstance(this) ? Optional.of(type.cast(this)) : kind().capability(type);
    }

    @Override
    public Publisher publisher(PublishRequest request, Publisher.Listener listener) {
        return new Amqp1Publisher(this, request, listener);
    }

    @Override
    public Source read(ReadRequest request) {
        return kind().read(request);
    }

    @Override
    public Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo) {
        if (replyTo == null) {
            LinkSource own = LinkSource.open(this, request, kind().selecting(kind().temporaryQueue(), request));
            return new Replies(kind().replyTo(own.address()), true, own);
        }
        Source source = read(new ReadRequest(
                replyTo,
                ReadRequest.Mode.TAKE_MATCHING,
                request.span(),
                request.limit(),
                request.force(),
                request.options(),
                request.notices()));
        return new Replies(kind().replyTo(replyTo), true, source);
    }

    @Override
    public Optional<Destination> replyDestination(Delivery request) {
        return Optional.ofNullable(request.message().properties().text(Property.REPLY_TO))
                .filter(address -> !address.isEmpty())
                .map(address -> kind().replyDestination(address, request.message()));
    }

    BrokerKind kind() {
        if (kind == null) {
            release(borrow());
        }
        return requireNonNull(kind);
    }

    /** Returns a connection that only the caller uses until it calls {@link #release}. */
    Amqp1ClientConnection borrow() {
        synchronized (idle) {
            idle.removeIf(connection -> connection.failure() != null);
            if (!idle.isEmpty()) {
                return idle.pop();
            }
        }
        Amqp1ClientConnection connection = hosts.first(
                endpoint.target().url().hosts(),
                host -> Amqp1ClientConnection.over(Amqp1Dialer.dial(endpoint, host), name()));
        try {
            identifyKind(connection);
        } catch (Failure failure) {
            connection.close();
            throw failure;
        }
        return connection;
    }

    /**
     * Returns a connection to the pool, or closes it. The caller must have detached its links, unless it has failed.
     */
    void release(Amqp1ClientConnection connection) {
        synchronized (idle) {
            if (connection.failure() == null && idle.size() < MAX_IDLE) {
                idle.push(connection);
                return;
            }
        }
        connection.close();
    }

    /**
     * Runs a management request on a borrowed connection. A failure closes the connection, since links may be left on
     * it.
     */
    <T> T ask(Function<Amqp1ClientConnection, T> question) {
        Amqp1ClientConnection connection = borrow();
        try {
            return question.apply(connection);
        } catch (RuntimeException failure) {
            connection.close();
            throw failure;
        } finally {
            release(connection);
        }
    }

    private synchronized void identifyKind(Amqp1ClientConnection connection) {
        if (kind != null) {
            return;
        }
        String product = connection.property("product");
        ServerIdentity identity = new ServerIdentity(
                product,
                connection.property("version"),
                connection.property("platform").equals("mqsh"));
        if (product.equals("RabbitMQ") && identity.isAtLeast(RabbitMqVersion.V4_0)) {
            kind = new RabbitMqKind(this, identity);
        } else if (product.equals("RabbitMQ")) {
            throw cannot("be used over AMQP 1.0 before RabbitMQ 4.0. Write amqp://");
        } else if (endpoint.vhost() != null) {
            throw new UsageException(name() + " is no RabbitMQ, so it has no virtual host '" + endpoint.vhost()
                    + "'. Leave it out; for Qpid's, write ?hostname=NAME");
        } else {
            kind = product.contains("artemis") ? new ArtemisKind(this, identity) : new BrokerKind(this, identity);
        }
    }

    @Override
    public void close() {
        synchronized (idle) {
            idle.forEach(Amqp1ClientConnection::close);
            idle.clear();
        }
        BrokerKind known = kind;
        if (known != null) {
            known.close();
        }
    }
}
