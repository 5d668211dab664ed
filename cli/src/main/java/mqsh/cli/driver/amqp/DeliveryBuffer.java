package mqsh.cli.driver.amqp;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.amqp.client.Receiver;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * Hands deliveries from the connection's reading thread to the command's. While it is full the reading thread waits,
 * so that memory stays bounded however large the messages are.
 */
final class DeliveryBuffer implements Receiver {
    private static final long MAX_BYTES = 32 * 1024 * 1024;
    private static final long TRICKLE_BYTES = 4 * 1024 * 1024;
    private static final Duration STALL = Duration.ofSeconds(10);

    private final @Nullable String queue;
    private final boolean live;
    private final ArrayDeque<Delivery> deliveries = new ArrayDeque<>();
    private long bytes;
    private long allowedBytes = MAX_BYTES;
    private long received;
    private long emptyAnswers;
    private boolean bounded = true;
    private boolean discarding;
    private @Nullable Supplier<Failure> failure;

    /** @param live whether the time of arrival says when a message was sent */
    DeliveryBuffer(@Nullable String queue, boolean live) {
        this.queue = queue;
        this.live = live;
    }

    @Override
    public synchronized void message(Message message, long tag, boolean redelivered) {
        if (bytes > allowedBytes) {
            awaitRoom();
        }
        if (!discarding) {
            deliveries.add(new Delivery(queue, message, redelivered, tag, live ? System.currentTimeMillis() : 0));
            bytes += size(message);
            received++;
        }
    }

    /** RabbitMQ closes a socket that is not read for 30 s, so during a long stall the buffer grows a little. */
    private void awaitRoom() {
        Deadline stall = Deadline.after(STALL);
        while (bounded && bytes > allowedBytes && !discarding) {
            notifyAll();
            pause(Cancellation.SLICE);
            allowedBytes = stall.passed() ? bytes + TRICKLE_BYTES : allowedBytes;
        }
    }

    @Override
    public synchronized void caughtUp() {
        if (!deliveries.isEmpty()) {
            notifyAll();
        }
    }

    @Override
    public synchronized void getEmpty() {
        emptyAnswers++;
        notifyAll();
    }

    /** Records the first failure. The supplier runs on the command's thread, so it may use the connection. */
    synchronized void fail(Supplier<Failure> why) {
        failure = requireNonNullElse(failure, why);
        notifyAll();
    }

    /**
     * Null if nothing came in time, or a get found the queue empty. After a failure it throws, even if deliveries are
     * buffered, since they could no longer be acknowledged.
     */
    @Nullable
    Delivery poll(Duration wait) {
        awaitAnswers(Long.MAX_VALUE, wait);
        return remove();
    }

    /** Waits for a delivery, or until so many gets have been answered in all. */
    void awaitAnswers(long asked, Duration wait) {
        pauseIf(() -> deliveries.isEmpty() && received + emptyAnswers < asked, wait);
    }

    private void pauseIf(BooleanSupplier lacking, Duration wait) {
        Supplier<Failure> why;
        synchronized (this) {
            if (failure == null && lacking.getAsBoolean()) {
                pause(wait);
            }
            why = failure;
        }
        if (why != null) {
            throw why.get();
        }
    }

    /** Waits until so many deliveries have come in all, however large, and returns how many have. */
    synchronized long awaitReceived(long count, Duration wait) {
        return whileUnbounded(() -> {
            for (Deadline deadline = Deadline.after(wait);
                    received < count && failure == null && !deadline.passed(); ) {
                pause(deadline.remaining());
            }
            return received;
        });
    }

    /** Waits until so many gets have been answered in all, however large the messages. */
    void awaitAllAnswers(long asked, Duration wait) {
        whileUnbounded(() -> {
            pauseIf(() -> received + emptyAnswers < asked, wait);
            return true;
        });
    }

    synchronized boolean isEmpty() {
        return deliveries.isEmpty();
    }

    synchronized long received() {
        return received;
    }

    synchronized long emptyAnswers() {
        return emptyAnswers;
    }

    /** Lifts the size limit during a call, whose answer may be queued behind deliveries on the socket. */
    <T> T whileUnbounded(Supplier<T> call) {
        setBounded(false);
        try {
            return call.get();
        } finally {
            setBounded(true);
        }
    }

    synchronized void discard() {
        discarding = true;
        deliveries.clear();
        notifyAll();
    }

    private synchronized void setBounded(boolean now) {
        bounded = now;
        notifyAll();
    }

    private synchronized @Nullable Delivery remove() {
        Delivery delivery = deliveries.poll();
        if (delivery != null) {
            if (bytes > MAX_BYTES) {
                notifyAll();
            } else {
                allowedBytes = MAX_BYTES;
            }
            bytes -= size(delivery.message());
        }
        return delivery;
    }

    private static long size(Message message) {
        return (long) message.body().length + message.properties().storedBytes();
    }

    @SuppressWarnings("WaitNotInLoop") // Every caller copes with waking early.
    private void pause(Duration wait) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, wait.toNanos());
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
    }
}
