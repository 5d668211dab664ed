package mqsh.cli.driver.stomp;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.SelectorText;
import mqsh.cli.driver.Source;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * Listens for the answers to a request. A broker gets a private reply destination. A Spring application chooses the
 * destination itself, and does not mark its answers with a correlation id.
 */
record StompRequesting(StompBroker broker) implements Requesting {

    @Override
    public Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo) {
        StompDialect dialect = broker.dialect();
        boolean application = dialect.mayBeApplication(request.from());
        if (replyTo != null) {
            boolean correlated = !application && dialect.keepsMessages();
            String address = dialect.replyAddress(replyTo);
            return correlated && dialect.selectsAnswers() && dialect.holdsMessages(replyTo)
                    ? selected(request, replyTo, address)
                    : new Replies(address, correlated, broker.read(answers(request, replyTo, correlated)));
        }
        if (application) {
            String path = request.from().name();
            String afterPrefix = path.substring(Math.max(0, path.indexOf('/', 1)) + 1);
            return new Replies(null, false, broker.read(answers(request, new Destination.Topic(afterPrefix), false)));
        }
        Destination own = dialect.privateReplies();
        LiveSubscriptionSource source = LiveSubscriptionSource.alone(broker, answers(request, own, false));
        broker.replyConnections.put(Thread.currentThread(), source.connection());
        // The destination is private, so every message there is an answer, whatever its correlation id.
        return new Replies(dialect.replyAddress(own), false, source);
    }

    /**
     * Picks answers from a shared queue by a selector. It subscribes after sending, since only then is the request's
     * message id known.
     */
    private Replies selected(ReadRequest request, Destination queue, String address) {
        Source examined = broker.read(selecting(request, queue, "1 = 0"));
        return new Replies(address, true, examined, ids -> {
            examined.close();
            String list = ids.stream().map(SelectorText::literal).collect(Collectors.joining(", "));
            return broker.read(selecting(request, queue, "JMSCorrelationID IN (" + list + ")"));
        });
    }

    private static ReadRequest selecting(ReadRequest request, Destination queue, String selector) {
        String both = selector
                + request.options()
                        .value(DriverOption.SELECTOR)
                        .map(more -> " AND (" + more + ")")
                        .orElse("");
        DriverOptions options = new DriverOptions(Map.of(DriverOption.SELECTOR, List.of(both))).over(request.options());
        return new ReadRequest(
                queue, request.mode(), request.span(), request.limit(), request.force(), options, request.notices());
    }

    private static ReadRequest answers(ReadRequest request, Destination from, boolean shared) {
        return new ReadRequest(
                from,
                shared ? ReadRequest.Mode.TAKE_MATCHING : ReadRequest.Mode.TAKE,
                request.span(),
                shared ? request.limit() : ReadRequest.UNLIMITED,
                request.force(),
                request.options(),
                request.notices());
    }

    @Override
    public Optional<Destination> replyDestination(Delivery request) {
        return Optional.ofNullable(request.message().properties().text(Property.REPLY_TO))
                .filter(address -> !address.isEmpty())
                .map(broker.dialect()::replyDestination);
    }
}
