package mqsh.cli.driver.stomp;

import java.util.Optional;
import java.util.UUID;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Requesting;
import mqsh.cli.support.Failure;
import mqsh.model.Property;
import mqsh.stomp.Paths;
import org.jspecify.annotations.Nullable;

/** Where answers arrive. A broker's go to a temporary queue; Spring's go where the application sends them, unmarked. */
record StompRequesting(StompBroker broker) implements Requesting {

    @Override
    public Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo) {
        Dialect dialect = broker.dialect();
        boolean application =
                Dialect.isApplicationPath(request.from()) && (broker.endpoint.webSocket || dialect == Dialect.MQSH);
        if (replyTo != null) {
            boolean correlated = !application && dialect != Dialect.SPRING;
            String address = replyTo instanceof Destination.Queue ? replyTo.name() : dialect.path(replyTo);
            return asking(address, correlated, subscribe(request, replyTo, correlated));
        }
        if (application) {
            String path = request.from().name();
            String afterPrefix = path.substring(Math.max(0, path.indexOf('/', 1)) + 1);
            return asking(null, false, subscribe(request, new Destination.Topic(afterPrefix), false));
        }
        if (dialect == Dialect.SPRING) {
            throw Failure.usage("Spring answers requests to its application, such as /app/greet. For " + request.from()
                    + ", say where the answer arrives with --reply-to");
        }
        boolean hasTemporaryQueues = dialect.hasExchanges() || dialect == Dialect.ACTIVEMQ;
        String address = (hasTemporaryQueues ? Paths.TEMP_QUEUE : Paths.TOPIC) + "mqsh-reply-" + UUID.randomUUID();
        return asking(
                address,
                true,
                dialect.hasExchanges()
                        ? new StompSource(broker.takeLink(), request, null, ReadRequest.UNLIMITED)
                        : subscribe(request, new Destination.Path(address), false));
    }

    @Override
    public Optional<Destination> replyDestination(Delivery request) {
        return Optional.ofNullable(request.message().properties().text(Property.REPLY_TO))
                .filter(address -> !address.isEmpty())
                .map(this::destination);
    }

    private Destination destination(String address) {
        if (address.matches("/(queue|topic)/.+") && broker.dialect() != Dialect.ARTEMIS) {
            return Destination.parse(address);
        }
        if (address.startsWith("/")) {
            return new Destination.Path(address);
        }
        return broker.dialect().hasExchanges()
                ? new Destination.Path(Paths.REPLY_QUEUE + address)
                : new Destination.Queue(address);
    }

    private StompSource subscribe(ReadRequest request, Destination from, boolean shared) {
        ReadRequest answers = new ReadRequest(
                from,
                shared ? ReadRequest.Mode.TAKE_MATCHING : ReadRequest.Mode.TAKE,
                request.span(),
                shared ? request.limit() : ReadRequest.UNLIMITED,
                request.force(),
                request.options(),
                request.notices());
        return new Subscribing(broker, answers).open();
    }

    private Replies asking(@Nullable String address, boolean correlated, StompSource source) {
        broker.asking.put(Thread.currentThread(), source.link);
        return new Replies(address, correlated, source);
    }
}
