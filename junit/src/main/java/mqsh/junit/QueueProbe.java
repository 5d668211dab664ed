package mqsh.junit;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import mqsh.broker.BrokerNode;
import mqsh.model.Message;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import org.jspecify.annotations.Nullable;

/**
 * Assertions on one queue of the default virtual host. Each waits for up to five seconds, or {@link #within} another
 * time, and fails with an {@link AssertionError} that says what was there instead. Immutable.
 */
public final class QueueProbe {
    private static final long POLL_NANOS = 2_000_000;

    private final TestBroker owner;
    private final String name;
    private final @Nullable Predicate<Message> filter;
    private final Duration timeout;

    QueueProbe(TestBroker owner, String name) {
        this(owner, name, null, Duration.ofSeconds(5));
    }

    private QueueProbe(TestBroker owner, String name, @Nullable Predicate<Message> filter, Duration timeout) {
        this.owner = owner;
        this.name = name;
        this.filter = filter;
        this.timeout = timeout;
    }

    /**
     * A probe that counts only the messages that match, and leaves the others. The predicate runs on the broker's
     * thread, and what it throws fails the assertion.
     */
    public QueueProbe where(Predicate<Message> test) {
        return new QueueProbe(owner, name, filter == null ? test : filter.and(test), timeout);
    }

    public QueueProbe within(Duration time) {
        return new QueueProbe(owner, name, filter, time);
    }

    /** Takes one message. */
    public Message expect() {
        return expect(1).get(0);
    }

    /** Takes {@code count} ready messages, and leaves any others. */
    public List<Message> expect(int count) {
        checkCount(count, 1);
        return searching(search -> {
            if (!poll(() -> inQueue(queue -> search.take(queue, count)))) {
                throw failure("expected " + count + " matching, but " + outcome(search));
            }
            return search.found();
        });
    }

    /**
     * Waits the whole time, passes if exactly {@code count} messages came, and takes them. Messages that the queue
     * delivered to a client earlier in this test count too, unless another assertion has counted them.
     */
    public List<Message> expectExactly(int count) {
        checkCount(count, 0);
        return searching(search -> {
            poll(() -> call(broker -> search.count(find(broker)) > count));
            boolean exists = inQueue(queue -> {
                search.settle(queue);
                return true;
            });
            String expected = count == 0 ? "expected no matching message" : "expected exactly " + count + " matching";
            if (!exists || search.found().size() != count) {
                throw failure(expected + ", but " + outcome(search));
            }
            String whyIncomplete = call(broker -> owner.recorder.whyIncomplete(broker, name));
            if (whyIncomplete != null) {
                throw failure(expected + ", which cannot be known: " + whyIncomplete + ". Use watch() on its exchange");
            }
            return search.found();
        });
    }

    /** The same as {@code expectExactly(0)}. It waits the whole time, so set a short one with {@link #within}. */
    public void expectNone() {
        expectExactly(0);
    }

    /** Waits until no message is ready or unacknowledged. */
    public void awaitEmpty() {
        refuseFilter("awaitEmpty");
        awaitCounts("be empty", counts -> counts.ready() + counts.unacknowledged() == 0);
    }

    /** Waits until at least {@code count} messages are ready or unacknowledged; 0 means none. It takes nothing. */
    public void awaitMessages(int count) {
        refuseFilter("awaitMessages");
        awaitCounts("hold " + count, counts -> reaches(counts.ready() + counts.unacknowledged(), count));
    }

    /** Waits until the queue has at least {@code count} consumers; 0 means none. */
    public void awaitConsumers(int count) {
        awaitCounts("have " + count + " consumers", counts -> reaches(counts.consumers(), count));
    }

    /** The exact counts now. */
    public QueueCounts counts() {
        return call(broker -> Optional.ofNullable(find(broker)).map(MessageQueue::counts))
                .orElseThrow(() -> failure("expected it to exist"));
    }

    private List<Message> searching(Function<QueueSearch, List<Message>> assertion) {
        QueueSearch search = new QueueSearch(name, filter == null ? message -> true : filter, owner.recorder);
        owner.embedded().run(broker -> owner.recorder.addSearch(search));
        try {
            return assertion.apply(search);
        } finally {
            owner.embedded().run(broker -> owner.recorder.release(search));
        }
    }

    private String outcome(QueueSearch search) {
        return call(broker -> search.found().size() + " came" + search.report());
    }

    private void awaitCounts(String goal, Predicate<QueueCounts> reached) {
        if (!poll(() -> inQueue(queue -> reached.test(queue.counts())))) {
            QueueCounts counts = counts();
            throw failure("expected it to " + goal + ", but it has " + counts.ready() + " ready, "
                    + counts.unacknowledged() + " unacknowledged and " + counts.consumers() + " consumers");
        }
    }

    /** Checks once more after the time is up, however long the earlier checks took. */
    private boolean poll(BooleanSupplier done) {
        long start = System.nanoTime();
        while (true) {
            boolean last = Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) >= 0;
            if (done.getAsBoolean()) {
                return true;
            } else if (last) {
                return false;
            } else if (Thread.currentThread().isInterrupted()) {
                throw failure("interrupted before the time was up");
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** False while the queue does not exist. */
    private boolean inQueue(Predicate<MessageQueue> test) {
        return call(broker -> Optional.ofNullable(find(broker)).filter(test).isPresent());
    }

    private <T extends @Nullable Object> T call(Function<BrokerNode, T> work) {
        try {
            return owner.embedded().call(work);
        } catch (CompletionException e) {
            // The user's filter threw an AssertionError.
            if (e.getCause() instanceof AssertionError failed) {
                throw failed;
            }
            throw e;
        }
    }

    private @Nullable MessageQueue find(BrokerNode broker) {
        return broker.virtualHost(BrokerNode.DEFAULT_VHOST).queues().find(name);
    }

    private static boolean reaches(int actual, int wanted) {
        return wanted == 0 ? actual == 0 : actual >= wanted;
    }

    private void refuseFilter(String method) {
        if (filter != null) {
            throw new IllegalStateException(
                    method + "() counts the whole queue, whatever where() says. Use expect() or expectExactly()");
        }
    }

    private static void checkCount(int count, int least) {
        if (count < least) {
            throw new IllegalArgumentException(
                    "the count must be at least " + least + ", not " + count + ". For no message, use expectNone()");
        }
    }

    private AssertionError failure(String what) {
        List<String> names = call(broker -> broker.virtualHost(BrokerNode.DEFAULT_VHOST).queues().all().stream()
                .map(MessageQueue::name)
                .sorted()
                .toList());
        return new AssertionError(
                names.contains(name)
                        ? "queue '" + name + "', within " + timeout.toMillis() + " ms: " + what
                        : "there is no queue '" + name + "'. The broker has " + names);
    }
}
