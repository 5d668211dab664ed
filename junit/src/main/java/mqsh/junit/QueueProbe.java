package mqsh.junit;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import mqsh.broker.Broker;
import mqsh.model.Message;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import mqsh.server.EmbeddedBroker;
import org.jspecify.annotations.Nullable;

/**
 * Assertions on one queue of the default virtual host. Each waits for up to five seconds, or {@link #within} another
 * time, and fails with an {@link AssertionError} that says what was there instead. Immutable.
 */
public final class QueueProbe {
    private static final long POLL_NANOS = 2_000_000;

    private final EmbeddedBroker embedded;
    private final String name;
    private final Predicate<Message> filter;
    private final Duration patience;

    QueueProbe(EmbeddedBroker embedded, String name) {
        this(embedded, name, message -> true, Duration.ofSeconds(5));
    }

    private QueueProbe(EmbeddedBroker embedded, String name, Predicate<Message> filter, Duration patience) {
        this.embedded = embedded;
        this.name = name;
        this.filter = filter;
        this.patience = patience;
    }

    /** Only such messages count; the others stay, marked as redelivered. It runs on the broker's thread. */
    public QueueProbe where(Predicate<Message> test) {
        return new QueueProbe(embedded, name, filter.and(test), patience);
    }

    public QueueProbe within(Duration time) {
        return new QueueProbe(embedded, name, filter, time);
    }

    /** Takes one message. */
    public Message expect() {
        return expect(1).get(0);
    }

    /** Takes so many messages, and leaves any more. */
    public List<Message> expect(int count) {
        Search search = search(count);
        if (search.taken.size() < count) {
            throw failure("expected " + count + " matching, but " + search.taken.size() + " came" + search);
        }
        return List.copyOf(search.taken);
    }

    /** Waits the whole time, so give it a short one. */
    public void expectNone() {
        Search search = search(1);
        if (!search.taken.isEmpty()) {
            throw failure("expected no matching message, but one came" + search);
        }
        // A misspelt name must not pass.
        counts();
    }

    /** Until nothing is ready or unacknowledged. */
    public void awaitEmpty() {
        awaitCounts("be empty", counts -> counts.ready() + counts.unacknowledged() == 0);
    }

    /** Until at least so many are ready or unacknowledged. It takes none. */
    public void awaitMessages(int count) {
        awaitCounts("hold " + count, counts -> counts.ready() + counts.unacknowledged() >= count);
    }

    public void awaitConsumers(int count) {
        awaitCounts("have " + count + " consumers", counts -> counts.consumers() >= count);
    }

    /** The exact counts now. */
    public QueueCounts counts() {
        QueueCounts counts = embedded.call(broker -> {
            MessageQueue queue = find(broker);
            return queue == null ? null : queue.counts();
        });
        if (counts == null) {
            throw failure("expected it to exist");
        }
        return counts;
    }

    private Search search(int count) {
        Search search = new Search(filter, count);
        poll(search::scan);
        return search;
    }

    private void awaitCounts(String goal, Predicate<QueueCounts> reached) {
        if (!poll(queue -> reached.test(queue.counts()))) {
            QueueCounts counts = counts();
            throw failure("expected it to " + goal + ", but it has " + counts.ready() + " ready, "
                    + counts.unacknowledged() + " unacknowledged and " + counts.consumers() + " consumers");
        }
    }

    private boolean poll(Predicate<MessageQueue> done) {
        long start = System.nanoTime();
        while (!embedded.call(
                broker -> Optional.ofNullable(find(broker)).filter(done).isPresent())) {
            if (System.nanoTime() - start >= patience.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        return true;
    }

    private @Nullable MessageQueue find(Broker broker) {
        return broker.virtualHost(Broker.DEFAULT_VHOST).queues().find(name);
    }

    private AssertionError failure(String what) {
        List<String> names = embedded.call(broker -> broker.virtualHost(Broker.DEFAULT_VHOST).queues().all().stream()
                .map(MessageQueue::name)
                .sorted()
                .toList());
        return new AssertionError(
                names.contains(name)
                        ? "queue '" + name + "', within " + patience.toMillis() + " ms: " + what
                        : "there is no queue '" + name + "'. The broker has " + names);
    }
}
