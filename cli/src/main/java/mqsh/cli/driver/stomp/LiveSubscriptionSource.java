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
final class LiveSubscriptionSource implements Source {
    /** Spring registers a subscription on another thread, and nothing shows when it has. */
    private static final Duration SETTLING = Duration.ofMillis(200);

    private final StompClientConnection connection;
    private final boolean ownsConnection;
    private final ReadRequest request;
    private final StompDialect dialect;
    private final FrameMapping mapping;
    private final FrameBuffer inbox = new FrameBuffer();
    private @Nullable String id;

    /** Null unless the server might answer this subscription with a queue's messages, as Artemis can. */
    private @Nullable Acknowledgements acknowledgements;

    /** The tag of the last delivery if that is known to come from a topic, and otherwise 0. */
    private long lastTopicTag;

    private long delivered;

    private LiveSubscriptionSource(
            StompClientConnection connection, boolean ownsConnection, StompDialect dialect, ReadRequest request) {
        this.connection = connection;
        this.ownsConnection = ownsConnection;
        this.dialect = dialect;
        this.mapping = dialect.mapping();
        this.request = request;
    }

    static LiveSubscriptionSource onSession(StompBroker broker, ReadRequest request) {
        Frame subscribe = broker.dialect().listening(request);
        return new LiveSubscriptionSource(broker.connections.session(), false, broker.dialect(), request)
                .started(subscribe);
    }

    /** Uses a connection of its own, since a temporary queue is deleted only when its connection ends. */
    static LiveSubscriptionSource alone(StompBroker broker, ReadRequest request) {
        Frame subscribe = broker.dialect().listening(request);
        return new LiveSubscriptionSource(broker.connections.take(), true, broker.dialect(), request)
                .started(subscribe);
    }

    private LiveSubscriptionSource started(@Nullable Frame subscribe) {
        String path = subscribe == null ? request.from().name() : subscribe.required(Frame.DESTINATION);
        if (subscribe == null || connection.version() == StompVersion.V1_0) {
            connection.arrivals.deliverTo(inbox, path);
        }
        if (subscribe == null) {
            return this;
        }
        id = connection.newId();
        subscribe.headers().put("id", id);
        connection.arrivals.deliverTo(inbox, id);
        acknowledgements = "auto".equals(subscribe.header("ack")) ? null : new Acknowledgements(connection, false);
        if (dialect.givesReceiptsFor(request.from())) {
            connection.call(subscribe);
        } else {
            connection.send(subscribe);
            connection.await(connection.ping(new PendingReceipt()), "SUBSCRIBE");
            new Cancellation().sleep(SETTLING);
        }
        return this;
    }

    StompClientConnection connection() {
        return connection;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Frame frame = inbox.next(wait);
        if (frame == null) {
            return null;
        }
        delivered++;
        if (acknowledgements != null) {
            lastTopicTag = dialect.isFromTopic(frame, request) ? delivered : 0;
            acknowledgements.hold(delivered, frame);
        }
        return new Delivery(
                null, mapping.message(frame), QueueSource.isRedelivered(frame), delivered, System.currentTimeMillis());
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
        if (delivery.tag() == lastTopicTag) {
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
                    .forEach(connection::send);
        }
    }

    @Override
    public OptionalLong waiting() {
        if (dialect.givesReceiptsFor(request.from())) {
            connection.roundTrip();
        } else {
            connection.await(connection.ping(new PendingReceipt()), "a ping");
        }
        return OptionalLong.of(inbox.size());
    }

    @Override
    public void close() {
        connection.arrivals.forget(inbox);
        flush();
        if (id != null) {
            connection.send(Frame.of(Command.UNSUBSCRIBE, "id", id));
            id = null;
        }
        if (ownsConnection) {
            connection.disconnect();
        }
    }
}
