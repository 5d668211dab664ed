package mqsh.cli.driver.stomp;

import java.time.Duration;
import java.util.Map;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Failure;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.FrameEncoder;
import mqsh.stomp.Version;

/** Makes a subscription that harms nothing, or refuses. */
record Subscribing(StompBroker broker, ReadRequest request) {
    static final String ID = "mqsh";

    /** Spring registers a subscription on another thread, and nothing shows when it has. */
    private static final Duration SETTLING = Duration.ofMillis(200);

    StompSource open() {
        Destination from = broker.dialect().understand(request.from());
        boolean queue = broker.holdsMessages(from);
        if (request.span() == ReadRequest.Span.BACKLOG && !queue) {
            throw broker.cannot("keep messages in " + from + " until they are read. Listen with subscribe");
        }
        if (from instanceof Destination.Exchange && !from.name().startsWith("amq.") && !request.force()) {
            throw Failure.refused(
                            "a new binding can take messages from other queues, and STOMP cannot tell whether it would on "
                                    + from)
                    .and(
                            "Use amqp://. Or, if it has no alternate exchange and is neither auto-delete nor consistent-hash, add --force");
        }
        Frame subscribe = frame(from);
        if (queue) {
            checkQueue(from, subscribe);
        }
        StompLink link = broker.takeLink();
        try {
            return subscribe(link, subscribe, from, queue);
        } catch (Failure failure) {
            link.drop();
            throw failure;
        }
    }

    private Frame frame(Destination from) {
        Dialect dialect = broker.dialect();
        Destination bound = from instanceof Destination.Exchange exchange
                        && exchange.key().isEmpty()
                        && !exchange.name().equals("amq.direct")
                ? new Destination.Exchange(exchange.name(), "#")
                : from;
        Frame frame = Frame.of(Command.SUBSCRIBE, "id", ID, Frame.DESTINATION, dialect.path(bound));
        dialect.addRoutingType(frame.headers(), "subscription-type", from);
        request.options().value(DriverOption.SELECTOR).ifPresent(selector -> {
            if (dialect.hasExchanges()) {
                throw broker.cannot("pick messages by a selector. Filter with --where instead");
            }
            if (!dialect.isJms()) {
                request.notices().accept("this server may ignore the selector, and will not say so");
            }
            frame.headers().put("selector", selector);
        });
        return frame;
    }

    private StompSource subscribe(StompLink link, Frame subscribe, Destination from, boolean queue) {
        Map<String, String> headers = subscribe.headers();
        boolean cumulative = link.version() == Version.V1_0;
        if (queue && cumulative && request.mode().filtered()) {
            throw broker.cannot("acknowledge one message and leave another, as it speaks only STOMP 1.0");
        }
        if (!headers.entrySet().stream()
                .allMatch(header -> FrameEncoder.carries(link.version(), header.getKey(), header.getValue()))) {
            throw broker.cannot("take a line break in a destination or a selector");
        }
        // Artemis answers a subscription to a topic with the queue of that name, if there is one.
        boolean acknowledges = queue || link.dialect() == Dialect.ARTEMIS;
        headers.put("ack", !acknowledges ? "auto" : cumulative ? "client" : "client-individual");
        Acknowledgements acknowledgements = acknowledges ? new Acknowledgements(link, request, !queue) : null;
        if (acknowledgements != null) {
            acknowledgements.limitPrefetch(headers);
        }
        long waiting = ReadRequest.UNLIMITED;
        if (broker.givesReceiptsFor(from)) {
            waiting = link.call(subscribe).number("message-count", waiting);
        } else {
            link.send(subscribe);
            link.ping();
            link.await(StompLink.PONG, "SUBSCRIBE");
            new Cancellation().sleep(SETTLING);
        }
        return new StompSource(link, request, acknowledgements, waiting);
    }

    private void checkQueue(Destination queue, Frame subscribe) {
        QueueProbe probe = new QueueProbe(broker, queue.name());
        boolean probes = broker.dialect().hasExchanges();
        switch (probes ? probe.kind() : QueueProbe.Kind.LASTING) {
            case MISSING -> throw broker.missingQueue(queue.name());
            case STREAM -> throw broker.cannot("read the stream '" + queue.name() + "'. Use amqp://");
            case AUTO_DELETE ->
                refuse(queue + " is auto-delete: the broker would delete it, with its messages, when mqsh leaves as its"
                        + " last consumer. Use receive over amqp://, or add --force");
            case UNKNOWN -> {
                if (request.from() instanceof Destination.Path || !probe.isPossible()) {
                    refuse("reading an auto-delete queue over STOMP deletes it, and the broker does not tell whether "
                            + queue + " is one. Use amqp://, or if it is not, add --force");
                } else if (!request.force()) {
                    subscribe.headers().put(Frame.DESTINATION, probe.declaringPath(request.notices()));
                }
            }
            case LASTING -> {}
        }
        if (request.mode().filtered() && !request.force() && !(probes && probe.isClassic())) {
            refuse("what a filter turns down goes back to " + queue
                    + " as a failed delivery, and past its delivery limit"
                    + " the broker may drop or dead-letter it. Use " + (probes ? "amqp://" : "--selector")
                    + ", or add --force");
        }
    }

    private void refuse(String why) {
        if (!request.force()) {
            throw Failure.refused(why);
        }
    }
}
