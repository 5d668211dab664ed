package mqsh.junit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import mqsh.model.Message;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueType;
import org.jspecify.annotations.Nullable;

/** One assertion's search of a queue, on the broker's thread. The filter is called once for each message. */
final class QueueSearch {
    private static final int SHOWN = 10;
    private static final int SHOWN_CHARACTERS = 300;

    private final String name;
    private final Predicate<Message> filter;
    private final DeliveryRecorder recorder;
    private final Map<Long, Boolean> verdicts = new HashMap<>();
    private final Map<Long, Message> found = new LinkedHashMap<>();
    /**
     * The messages that entered or left the queue since the last check. They are filtered later, because the filter
     * must not run in the middle of a delivery.
     */
    private final Map<Long, Message> passing = new LinkedHashMap<>();

    private final List<Message> others = new ArrayList<>();
    private long otherCount;
    private boolean scanned;
    private int readyAtScan;

    QueueSearch(String name, Predicate<Message> filter, DeliveryRecorder recorder) {
        this.name = name;
        this.filter = filter;
        this.recorder = recorder;
    }

    List<Message> found() {
        return List.copyOf(found.values());
    }

    void passed(String queue, long id, Message message) {
        if (queue.equals(name)) {
            passing.putIfAbsent(id, message);
        }
    }

    /** Takes matching ready messages, and returns whether {@code wanted} have been found. */
    boolean take(MessageQueue queue, int wanted) {
        // The ready count also rises when a client requeues a message.
        if (!scanned || !passing.isEmpty() || queue.counts().ready() != readyAtScan) {
            Map<Long, Message> matching = new LinkedHashMap<>();
            // A stream still holds the messages that an earlier assertion took.
            boolean keeps = queue.type() == QueueType.STREAM;
            queue.browse()
                    .filter(waiting -> !(keeps && recorder.isCounted(name, waiting.id())))
                    .filter(waiting -> matches(waiting.id(), waiting.content()))
                    .limit(wanted - found.size())
                    .forEach(waiting ->
                            matching.put(waiting.id(), waiting.content().get()));
            found.putAll(matching);
            settle(queue, matching.keySet());
            passing.clear();
            scanned = true;
            readyAtScan = queue.counts().ready();
        }
        return found.size() >= wanted;
    }

    /** Counts every matching message: those that clients got, all that wait, and those that have come since. */
    int count(@Nullable MessageQueue queue) {
        if (!scanned) {
            new LinkedHashMap<>(recorder.handedOut(name)).forEach((id, message) -> consider(id, () -> message));
            if (queue != null) {
                queue.browse().forEach(waiting -> consider(waiting.id(), waiting.content()));
            }
            scanned = true;
        }
        Map<Long, Message> recent = new LinkedHashMap<>(passing);
        passing.clear();
        recent.forEach((id, message) -> consider(id, () -> message));
        return found.size();
    }

    /** Removes from the queue the messages that {@link #count} found, if they are still ready. */
    void settle(MessageQueue queue) {
        settle(queue, found.keySet());
    }

    /** Describes the messages that were seen, for the end of a failure's message. */
    String report() {
        List<Message> lost = recorder.handedOut(name).entrySet().stream()
                .filter(taken -> !verdicts.containsKey(taken.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        return list("matched", found.values(), found.size())
                + list("did not match", others, otherCount)
                + list("went to a client", lost, lost.size())
                + (lost.isEmpty()
                        ? ""
                        : "\nexpect() takes only what waits; expectExactly() also counts what clients got.");
    }

    private void settle(MessageQueue queue, Set<Long> ids) {
        queue.take(ids);
        ids.forEach(id -> recorder.count(name, id));
    }

    private void consider(long id, Supplier<Message> content) {
        if (!recorder.isCounted(name, id) && matches(id, content)) {
            found.computeIfAbsent(id, unused -> content.get());
        }
    }

    private boolean matches(long id, Supplier<Message> content) {
        return verdicts.computeIfAbsent(id, unused -> {
            Message message = content.get();
            boolean matches = filter.test(message);
            if (!matches && otherCount++ < SHOWN) {
                others.add(message);
            }
            return matches;
        });
    }

    private static String list(String verdict, Collection<Message> messages, long count) {
        StringBuilder text = new StringBuilder();
        for (Message message : messages.stream().limit(SHOWN).toList()) {
            String body = message.text();
            text.append("\n  " + verdict + ": key '" + message.routingKey() + "', " + message.properties() + ", body ")
                    .append(body, 0, Math.min(SHOWN_CHARACTERS, body.length()));
        }
        return text + (count > SHOWN ? "\n  and " + (count - SHOWN) + " more" : "");
    }
}
