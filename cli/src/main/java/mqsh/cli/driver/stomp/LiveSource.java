package mqsh.cli.driver.stomp;

import java.time.Duration;
import java.util.OptionalLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Cancellation;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.StompVersion;
import org.jspecify.annotations.Nullable;

/** A subscription to a destination that holds no messages, such as a topic. */
final class LiveSource implements Source {
    /** Spring registers a subscription on another thread, and nothing shows when it has. */
    private static final Duration SETTLING = Duration.ofMillis(200);

    private final StompLink link;
    private final boolean ownsLink;
    private final ReadRequest request;
    private final Server server;
    private final Translation translation;
    private final FrameBuffer inbox = new FrameBuffer();
    private @Nullable String id;

    /** Only where the server may answer with a queue's messages. */
    private @Nullable Acknowledgements acknowledgements;

    /** The last delivery, if it is known to be a topic's. */
    private long topicsOwnTag;

    private long delivered;

    private LiveSource(StompLink link, boolean ownsLink, Server server, ReadRequest request) {
        this.link = link;
        this.ownsLink = ownsLink;
        this.server = server;
        this.translation = server.translation();
        this.request = request;
    }

    static LiveSource onSession(StompBroker broker, ReadRequest request) {
        Frame subscribe = broker.server().listening(request);
        return new LiveSource(broker.links.session(), false, broker.server(), request).started(subscribe);
    }

    /** For a temporary queue, which only the end of its connection removes. */
    static LiveSource alone(StompBroker broker, ReadRequest request) {
        Frame subscribe = broker.server().listening(request);
        return new LiveSource(broker.links.take(), true, broker.server(), request).started(subscribe);
    }

    private LiveSource started(@Nullable Frame subscribe) {
        String path = subscribe == null ? request.from().name() : subscribe.required(Frame.DESTINATION);
        if (subscribe == null || link.version() == StompVersion.V1_0) {
            link.arrivals.deliverTo(inbox, path);
        }
        if (subscribe == null) {
            return this;
        }
        id = link.newId();
        subscribe.headers().put("id", id);
        link.arrivals.deliverTo(inbox, id);
        acknowledgements = "auto".equals(subscribe.header("ack")) ? null : new Acknowledgements(link, false);
        if (server.givesReceiptsFor(request.from())) {
            link.call(subscribe);
        } else {
            link.send(subscribe);
            link.await(link.ping(new Answer()), "SUBSCRIBE");
            new Cancellation().sleep(SETTLING);
        }
        return this;
    }

    StompLink link() {
        return link;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Frame frame = inbox.next(wait);
        if (frame == null) {
            return null;
        }
        delivered++;
        if (acknowledgements != null) {
            topicsOwnTag = server.isFromTopic(frame, request) ? delivered : 0;
            acknowledgements.hold(delivered, frame);
        }
        return new Delivery(
                null,
                translation.message(frame),
                QueueSource.isRedelivered(frame),
                delivered,
                System.currentTimeMillis());
    }

    @Override
    public boolean exhausted() {
        return false;
    }

    @Override
    public void acknowledge(Delivery delivery) {
        if (acknowledgements != null) {
            acknowledgements.acknowledge(delivery.tag());
        }
    }

    @Override
    public void skip(Delivery delivery) {
        if (delivery.tag() == topicsOwnTag) {
            acknowledge(delivery);
        } else if (acknowledgements != null && acknowledgements.skip(delivery.tag()) >= ReadRequest.MAX_HELD) {
            throw request.heldTooMany();
        }
    }

    @Override
    public void flush() {
        if (acknowledgements != null) {
            acknowledgements
                    .oneEach(acknowledgements.take(acknowledgements.unsent()))
                    .forEach(link::send);
        }
    }

    @Override
    public OptionalLong waiting() {
        if (server.givesReceiptsFor(request.from())) {
            link.roundTrip();
        } else {
            link.await(link.ping(new Answer()), "a ping");
        }
        return OptionalLong.of(inbox.size());
    }

    @Override
    public void close() {
        link.arrivals.forget(inbox);
        flush();
        if (id != null) {
            link.send(Frame.of(Command.UNSUBSCRIBE, "id", id));
            id = null;
        }
        if (ownsLink) {
            link.disconnect();
        }
    }
}
