package mqsh.cli.driver.amqp;

import java.util.Optional;
import java.util.function.Supplier;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.DeadLettering;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.Tapping;
import mqsh.cli.driver.UnconfirmedPublishing;
import mqsh.cli.driver.admin.BindingListing;
import mqsh.cli.driver.admin.ExchangeAdmin;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.admin.QueueRebuilding;
import mqsh.cli.driver.amqp.client.ClosedByBroker;
import mqsh.cli.driver.amqp.client.QueueStatus;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.DeathHeaders;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import mqsh.stomp.Paths;

/** One virtual host of one broker. It holds what its capabilities share: the connections and the management API. */
final class AmqpBroker implements Broker, Publishing, Reading {
    private final String name;
    private final Supplier<AmqpEndpoint> endpoint;

    private final AmqpConnectionPool connections;
    private final HostOrder hosts = new HostOrder();

    AmqpBroker(String name, Supplier<AmqpEndpoint> endpoint) {
        this.name = name;
        this.endpoint = endpoint;

        this.connections = new AmqpConnectionPool(() -> new AmqpDialer(endpoint.get(), name).dial(hosts));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean can(Ability ability) {
        return true;
    }

    @Override
    public String identify() {
        return identity().toString();
    }

    ServerIdentity identity() {
        return connections.borrow(LeasedConnection::identity);
    }

    @Override
    public <T> Optional<T> capability(Class<T> type) {
        Object offered = this;
        if (type == QueueAdmin.class) {
            offered = new AmqpQueues(this);
        } else if (type == ExchangeAdmin.class || type == BindingListing.class) {
            offered = new AmqpExchanges(this);
        } else if (type == Tapping.class || type == Requesting.class) {
            offered = new PrivateQueueReading(this);
        } else if (type == UnconfirmedPublishing.class) {
            offered = (UnconfirmedPublishing) (request, listener) -> connections.handOver(
                    connection -> new UnconfirmedPublisher(connections, connection, request, listener));
        } else if (type == QueueRebuilding.class) {
            offered = new AmqpRebuilding(this);
        } else if (type == DeadLettering.class) {
            offered = new DeathHeaders();
        } else if (type == ManagementApi.class) {
            offered = api();
        }
        return type.isInstance(offered) ? Optional.of(type.cast(offered)) : Optional.empty();
    }

    @Override
    public Publisher publisher(PublishRequest request, Publisher.Listener listener) {
        return connections.handOver(connection -> new AmqpPublisher(this, connection, request, listener));
    }

    @Override
    public Source read(ReadRequest given) {
        boolean listens = given.mode().takes() && given.span() != ReadRequest.Span.BACKLOG;
        ReadRequest request = listens ? given.withFrom(understand(given.from())) : given;
        if (!request.from().holdsMessages()) {
            return new PrivateQueueReading(this).subscribe(request);
        }
        boolean guarded = identity().hidesAmqp1Parts();
        Source source = new QueueReading(this, request).open();
        return guarded ? new ConversionGuard(source, request) : source;
    }

    /** On the embedded broker, a path such as {@code /app/greet} that names no queue is a Spring destination. */
    Destination understand(Destination destination) {
        if (!(destination instanceof Destination.Path)
                || !"mqsh".equals(connections.borrow(connection -> connection.serverProperty("platform")))) {
            return destination;
        }
        try {
            connections.call(channel -> channel.queueDeclarePassive(destination.name()));
            return destination;
        } catch (Failure failure) {
            return saysMissing(failure)
                    ? new Destination.Exchange(Paths.SPRING_EXCHANGE, destination.name())
                    : destination;
        }
    }

    String user() {
        return endpoint.get().user();
    }

    AmqpConnectionPool connections() {
        return connections;
    }

    ManagementApi api() {
        AmqpEndpoint current = endpoint.get();
        ManagementApi api = current.api().api(hosts);
        if (current.apiIsDoubtful()) {
            String cluster = connections.borrow(connection -> connection.serverProperty("cluster_name"));
            if (!api.briefly().get("overview").path("cluster_name").asText().equals(cluster)) {
                throw new UnreachableException(
                        api.name() + " belongs to another broker than " + name + ". Name the right one with --api URL");
            }
        }
        return api;
    }

    ApiInspector inspector() {
        return new ApiInspector(this::api, this::identity);
    }

    /** The exact number of ready messages and of consumers. */
    QueueStatus requireQueue(String queue) {
        try {
            return connections.call(channel -> channel.queueDeclarePassive(queue));
        } catch (Failure failure) {
            if (AmqpErrors.brokerSays(failure, "configure access")) {
                throw failure.and(
                        "RabbitMQ 4.2.6 and 4.3.0 want that permission even to count a queue; later releases do not");
            }
            throw saysMissing(failure) ? missingQueue(queue) : failure;
        }
    }

    /**
     * Fails if the exchange is missing. It passes if the user may not check, as on RabbitMQ 4.2.6, and the next request
     * then reports any error.
     */
    void requireExchange(String exchange) {
        try {
            if (!exchange.isEmpty()) {
                connections.call(channel -> channel.exchangeDeclarePassive(exchange));
            }
        } catch (Failure failure) {
            if (!refusesToTell(failure)) {
                throw saysMissing(failure) ? missingExchange(exchange) : failure;
            }
        }
    }

    /** Whether a passive declaration failed for lack of permission, or on another connection's exclusive queue. */
    static boolean refusesToTell(Failure failure) {
        ClosedByBroker closing = AmqpErrors.closedByBroker(failure);
        return closing != null
                && (closing.code() == ClosedByBroker.ACCESS_REFUSED
                        || closing.code() == ClosedByBroker.RESOURCE_LOCKED);
    }

    /** Whether the broker itself said that a name does not exist. */
    static boolean saysMissing(Failure failure) {
        return failure instanceof NotFoundException && AmqpErrors.closedByBroker(failure) != null;
    }

    Failure missingQueue(String queue) {
        return missing(
                "queue", queue, "", "exchanges", "That is an exchange: send to it with -e, and watch it with tap");
    }

    Failure missingExchange(String exchange) {
        return missing(
                "exchange",
                exchange,
                " --type topic",
                "queues",
                "That is a queue: send to it without -e, and look at it with peek");
    }

    /** @param mixedUp what to say if the name is in {@code otherListing} */
    private Failure missing(String kind, String typed, String createOptions, String otherListing, String mixedUp) {
        ApiInspector inspector = inspector();
        return Suggestions.missing(kind, typed, "on " + name, inspector.names(kind + "s"))
                .and((inspector.has(otherListing, typed)
                                ? mixedUp + ". To create the " + kind + " too"
                                : "To create it")
                        + ": mqsh " + kind + " create " + Words.shellWord(typed) + createOptions);
    }

    @Override
    public void close() {
        connections.close();
    }
}
