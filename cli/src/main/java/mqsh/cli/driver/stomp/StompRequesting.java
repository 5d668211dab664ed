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

/** Where answers arrive. A broker's go to a private destination; Spring's go where the application sends them, unmarked. */
record StompRequesting(StompBroker broker) implements Requesting {

    @Override
    public Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo) {
        Server server = broker.server();
        boolean application = server.mayBeApplication(request.from());
        if (replyTo != null) {
            boolean correlated = !application && server.keepsMessages();
            String address = server.replyAddress(replyTo);
            return correlated && server.selectsAnswers() && server.holdsMessages(replyTo)
                    ? selected(request, replyTo, address)
                    : new Replies(address, correlated, broker.read(answers(request, replyTo, correlated)));
        }
        if (application) {
            String path = request.from().name();
            String afterPrefix = path.substring(Math.max(0, path.indexOf('/', 1)) + 1);
            return new Replies(null, false, broker.read(answers(request, new Destination.Topic(afterPrefix), false)));
        }
        Destination own = server.privateReplies();
        LiveSource source = LiveSource.alone(broker, answers(request, own, false));
        broker.asking.put(Thread.currentThread(), source.link());
        // Whatever comes there is an answer, by whichever id the service marks it.
        return new Replies(server.replyAddress(own), false, source);
    }

    /** The request's message id is known only once it is sent, and the queue keeps the answer until then. */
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
                .map(broker.server()::replyDestination);
    }
}
