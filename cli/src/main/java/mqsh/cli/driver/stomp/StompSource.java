package mqsh.cli.driver.stomp;

import java.time.Duration;
import java.util.Locale;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Failure;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/** The messages of one subscription. */
final class StompSource implements Source {
    /** STOMP does not say how many messages wait, so a queue counts as empty when it has been silent this long. */
    private static final Duration QUIET = Duration.ofSeconds(1);

    private static final String ROUTING_TYPE = "destination-type";

    final StompLink link;

    private final ReadRequest request;
    private final @Nullable Acknowledgements acknowledgements;
    private final @Nullable String queue;
    private final long backlog;
    private Deadline quiet = Deadline.after(QUIET);
    private boolean empty;
    private long delivered;
    /** The last delivery, if Artemis marked it as a topic's. An unmarked one may be from a queue of the same name. */
    private long topicsOwnTag;

    private boolean closed;

    /**
     * Takes the link over.
     *
     * @param acknowledgements null where the server wants none
     * @param waiting how many messages the queue held, if the server said
     */
    StompSource(StompLink link, ReadRequest request, @Nullable Acknowledgements acknowledgements, long waiting) {
        this.link = link;
        this.request = request;
        this.acknowledgements = acknowledgements;
        this.queue = acknowledgements == null || acknowledgements.isLive()
                ? null
                : link.dialect().understand(request.from()).name();
        this.backlog = request.span() == ReadRequest.Span.BACKLOG ? waiting : ReadRequest.UNLIMITED;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Failure ending = link.arrivals.ending();
        if (ending != null && queue != null) {
            // What has arrived can no longer be acknowledged, and will be delivered again.
            throw ending;
        }
        boolean wasQuiet = quiet.passed();
        Frame frame = delivered == backlog ? null : link.arrivals.nextMessage(wait);
        empty = frame == null && wasQuiet && !link.isReceiving(QUIET);
        if (frame == null) {
            return null;
        }
        requireTakeable(frame);
        quiet = Deadline.after(QUIET);
        delivered++;
        if (queue == null && "MULTICAST".equals(frame.header(ROUTING_TYPE))) {
            topicsOwnTag = delivered;
        }
        if (acknowledgements != null) {
            acknowledgements.delivered(delivered, frame);
        }
        return new Delivery(
                queue,
                Translation.message(frame, link.dialect()),
                "true".equals(frame.header("redelivered")),
                delivered,
                queue == null ? System.currentTimeMillis() : 0);
    }

    private void requireTakeable(Frame frame) {
        if (link.dialect() == Dialect.ARTEMIS
                && request.from() instanceof Destination.Topic
                && "ANYCAST".equals(frame.header(ROUTING_TYPE))) {
            throw Failure.refused(
                    "'" + request.from().name()
                            + "' is a queue on this broker, and its messages were left there. To take them, leave out topic://");
        }
        if (queue != null && !request.force() && Translation.mayHaveLostBody(frame, link.dialect())) {
            throw Failure.refused("the message " + frame.header("message-id", "")
                    + " came without a body, as a map, stream or object message does over STOMP. It was left where it is."
                    + " Use " + link.dialect().name().toLowerCase(Locale.ROOT)
                    + "://, or if it is only empty, add --force");
        }
    }

    @Override
    public boolean exhausted() {
        return request.span() == ReadRequest.Span.BACKLOG && (delivered == backlog || empty);
    }

    @Override
    public void acknowledge(Delivery delivery) {
        if (acknowledgements != null) {
            acknowledgements.acknowledge(delivery.tag());
            quiet = Deadline.after(QUIET);
            empty = false;
        }
    }

    @Override
    public void skip(Delivery delivery) {
        if (delivery.tag() == topicsOwnTag) {
            acknowledge(delivery);
        } else if (acknowledgements != null) {
            acknowledgements.skip(delivery.tag());
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (queue == null || acknowledgements == null || !acknowledgements.any()) {
            link.disconnectQuietly();
            return;
        }
        try {
            acknowledgements.finish();
            link.disconnect();
        } catch (Failure failure) {
            throw failure.and("The last messages may be delivered again");
        }
    }
}
