package mqsh.cli.driver.stomp;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Consumer;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.safety.ReadSafety;
import mqsh.cli.error.Failure;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/** Reads a queue, on a connection of its own. */
final class QueueSource implements Source {
    /** RabbitMQ's quorum queues report their depth only every five seconds. */
    private static final Duration DEPTH_DELAY = Duration.ofSeconds(6);

    private final String name;
    private final StompQueue queue;
    private final StompSubscription subscription;
    private final FrameMapping mapping;
    private @Nullable Deadline askDepthAgain;

    /** At most this many messages were waiting at the start. */
    private long backlog;

    private UsedAttempts lastUsedAttempts = UsedAttempts.NONE;
    private boolean closed;

    private QueueSource(
            StompDialect dialect, ReadRequest request, StompQueue queue, long backlog, StompSubscription subscription) {
        this.name = dialect.canonical(request.from()).name();
        this.mapping = dialect.mapping();
        this.queue = queue;
        this.backlog = backlog;
        this.subscription = subscription;
        this.askDepthAgain = request.span() == ReadRequest.Span.BACKLOG && backlog == ReadRequest.UNLIMITED
                ? Deadline.after(DEPTH_DELAY)
                : null;
    }

    static QueueSource open(StompBroker broker, ReadRequest request) {
        StompDialect dialect = broker.dialect();
        StompQueue queue = dialect.queue(request);
        ReadSafety.require(request, queue.facts());
        if (request.needsWholeMessages()) {
            queue.requireWholeMessages();
        }
        long backlog = request.span() == ReadRequest.Span.BACKLOG
                ? queue.depth().orElse(ReadRequest.UNLIMITED)
                : ReadRequest.UNLIMITED;
        StompClientConnection connection = broker.connections.take();
        try {
            StompSubscription subscription = queue.subscribe(connection);
            subscription.start();
            return new QueueSource(dialect, request, queue, backlog, subscription);
        } catch (Failure failure) {
            connection.drop();
            throw failure;
        }
    }

    static boolean isRedelivered(Frame frame) {
        return "true".equals(frame.header("redelivered"));
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        if (askDepthAgain != null && askDepthAgain.passed()) {
            askDepthAgain = null;
            queue.depth().ifPresent(depth -> backlog = subscription.delivered() + depth);
        }
        Frame frame = subscription.delivered() >= backlog ? null : subscription.next(wait);
        if (frame == null) {
            if (wait.compareTo(Cancellation.SLICE) >= 0 && !exhausted()) {
                queue.idle(subscription);
            }
            return null;
        }
        Delivery delivery = delivery(frame);
        return delivery.with(queue.admit(frame, delivery.message(), subscription));
    }

    private Delivery delivery(Frame frame) {
        Delivery delivery =
                new Delivery(name, mapping.message(frame), isRedelivered(frame), subscription.delivered(), 0);
        lastUsedAttempts = delivery.redelivered() ? queue.usedAttempts(frame, delivery) : UsedAttempts.NONE;
        return delivery;
    }

    @Override
    public boolean exhausted() {
        return subscription.delivered() >= backlog || subscription.isDrained();
    }

    @Override
    public void fetchAhead(int most) {
        subscription.want(most);
    }

    @Override
    public void acknowledge(Delivery delivery) {
        subscription.acknowledge(delivery.tag());
    }

    @Override
    public void skip(Delivery delivery) {
        subscription.skip(delivery.tag());
    }

    @Override
    public void flush() {
        subscription.flush();
    }

    @Override
    public boolean stop() {
        subscription.stop();
        return true;
    }

    @Override
    public void drainPrefetched(Consumer<Delivery> each) {
        subscription.stop();
        for (Frame frame; (frame = subscription.next(Duration.ZERO)) != null; ) {
            if (isRedelivered(frame)) {
                each.accept(delivery(frame));
            }
        }
    }

    @Override
    public AllowedAttempts attempts() {
        return queue.attempts();
    }

    @Override
    public UsedAttempts usedAttempts(Delivery delivery) {
        return lastUsedAttempts;
    }

    @Override
    public boolean mayRepublish(Delivery delivery, UsedAttempts usedAttempts) {
        return queue.mayRepublish(delivery.message(), usedAttempts);
    }

    @Override
    public OptionalLong waiting() {
        subscription.catchUp();
        return queue.waiting(subscription);
    }

    @Override
    public OptionalLong otherConsumers() {
        return queue.otherConsumers(subscription);
    }

    @Override
    public long confirmedRemovals() {
        return subscription.acknowledgements.confirmed();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        boolean orderly = false;
        try {
            subscription.close();
            orderly = true;
        } catch (Failure failure) {
            if (!subscription.acknowledgements.allConfirmed()) {
                // This must be a copy: reading may have thrown the same exception, which cannot suppress itself.
                throw failure.and("Not every acknowledgement was confirmed");
            }
        } finally {
            subscription.connection.drop();
            queue.closed(orderly);
        }
    }
}
