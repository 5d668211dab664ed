package mqsh.junit;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import mqsh.broker.BrokerNode;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.Message;
import mqsh.queue.QueueWatcher;
import org.jspecify.annotations.Nullable;

/**
 * Records the messages that the default virtual host's queues delivered during a test, so that an assertion still sees
 * a message that the application consumed first. It runs on the broker's thread.
 */
final class DeliveryRecorder implements QueueWatcher {
    static final long MAX_BYTES = 32 << 20;
    private static final int OVERHEAD_BYTES = 200;

    private final Map<String, History> histories = new HashMap<>();
    private final Set<QueueSearch> searches = new HashSet<>();
    private @Nullable VirtualHost watched;
    private long bytes;

    private static final class History {
        final Map<Long, Message> handedOut = new LinkedHashMap<>();
        final Set<Long> counted = new HashSet<>();
        long bytes;
        boolean overflowed;
    }

    /** Starts recording, and discards what the previous test recorded. */
    void begin(BrokerNode broker) {
        histories.clear();
        bytes = 0;
        watched = broker.findVirtualHost(BrokerNode.DEFAULT_VHOST);
        if (watched != null) {
            watched.queues().watch(this);
        }
    }

    /** Tells the search of each message that enters or leaves its queue, until {@link #release}. */
    void addSearch(QueueSearch search) {
        searches.add(search);
    }

    void release(QueueSearch search) {
        searches.remove(search);
    }

    /** The delivered messages by id, without those that an assertion has counted. */
    Map<Long, Message> handedOut(String queue) {
        return Collections.unmodifiableMap(of(queue).handedOut);
    }

    boolean isCounted(String queue, long id) {
        return of(queue).counted.contains(id);
    }

    /** Marks a message as counted, so that it satisfies no other assertion, however often it is redelivered. */
    void count(String queue, long id) {
        History history = of(queue);
        history.counted.add(id);
        Message message = history.handedOut.remove(id);
        if (message != null) {
            resize(history, -weight(message));
        }
    }

    /** Why the record of this queue may be incomplete, or null if it is complete. */
    @Nullable
    String whyIncomplete(BrokerNode broker, String queue) {
        if (broker.findVirtualHost(BrokerNode.DEFAULT_VHOST) != watched) {
            return "the virtual host was deleted during the test";
        }
        return of(queue).overflowed ? "consumers took more than the " + (MAX_BYTES >> 20) + " MiB that are kept" : null;
    }

    @Override
    public void arrived(String queue, long id, Message message) {
        searches.forEach(search -> search.passed(queue, id, message));
    }

    @Override
    public void handedOut(String queue, long id, Message message) {
        arrived(queue, id, message);
        History history = of(queue);
        if (!history.overflowed
                && !history.counted.contains(id)
                && history.handedOut.putIfAbsent(id, message) == null) {
            resize(history, weight(message));
        }
        if (bytes > MAX_BYTES) {
            // Only the largest history is dropped, so that assertions on the other queues still work.
            History largest = Collections.max(histories.values(), Comparator.comparingLong(each -> each.bytes));
            largest.overflowed = true;
            largest.handedOut.clear();
            resize(largest, -largest.bytes);
        }
    }

    private History of(String queue) {
        return histories.computeIfAbsent(queue, unused -> new History());
    }

    private void resize(History history, long change) {
        history.bytes += change;
        bytes += change;
    }

    private static long weight(Message message) {
        return (long) message.body().length + message.properties().storedBytes() + OVERHEAD_BYTES;
    }
}
