package mqsh.server.http;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;
import mqsh.broker.Traffic;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;

/**
 * Exact totals, each with its rate. Nothing samples in the background: a rate is the average since an earlier request
 * for the same object, at least a second ago, and is zero the first time.
 */
final class MessageStats {
    private static final long MIN_INTERVAL_NANOS = 1_000_000_000L;
    private static final List<String> QUEUE_FIELDS = List.of("publish", "deliver_get", "redeliver", "ack");
    private static final List<String> TRAFFIC_FIELDS = Arrays.stream(Traffic.Event.values())
            .map(event -> event.name().toLowerCase(Locale.ROOT))
            .toList();
    private static final FieldTable AT_REST = details(0);

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and there are two for each queue.
    private record Sample(long atNanos, long[] totals) {}

    private record Samples(Sample older, Sample newer) {}

    private final Map<Object, Samples> history = new WeakHashMap<>();

    FieldTable of(MessageQueue queue, QueueCounts counts) {
        return describe(
                queue,
                QUEUE_FIELDS,
                counts.published(),
                counts.delivered(),
                counts.redelivered(),
                counts.acknowledged());
    }

    FieldTable of(Traffic traffic) {
        return describe(
                traffic,
                TRAFFIC_FIELDS,
                Arrays.stream(Traffic.Event.values()).mapToLong(traffic::total).toArray());
    }

    /** The fields {@code messages}, {@code messages_ready} and {@code messages_unacknowledged}. */
    static FieldTable depth(List<MessageQueue> queues) {
        long ready = 0;
        long unacknowledged = 0;
        for (MessageQueue queue : queues) {
            QueueCounts counts = queue.counts();
            ready += counts.ready();
            unacknowledged += counts.unacknowledged();
        }
        return FieldTable.builder()
                .put("messages", ready + unacknowledged)
                .put("messages_ready", ready)
                .put("messages_unacknowledged", unacknowledged)
                .build();
    }

    private FieldTable describe(Object owner, List<String> fields, long... totals) {
        Sample now = new Sample(System.nanoTime(), totals);
        Sample base = history.merge(
                        owner,
                        new Samples(now, now),
                        (known, fresh) -> now.atNanos() - known.newer().atNanos() < MIN_INTERVAL_NANOS
                                ? known
                                : new Samples(known.newer(), now))
                .older();
        long nanos = Math.max(now.atNanos() - base.atNanos(), MIN_INTERVAL_NANOS);
        FieldTable.Builder stats = FieldTable.builder();
        for (int i = 0; i < totals.length; i++) {
            long change = totals[i] - base.totals()[i];
            stats.put(fields.get(i), totals[i])
                    .put(
                            fields.get(i) + "_details",
                            change == 0 ? AT_REST : details(Math.round(change * 1e10 / nanos) / 10.0));
        }
        return stats.build();
    }

    private static FieldTable details(double rate) {
        return FieldTable.builder()
                .put("rate", new FieldValue.Floating(FieldType.DOUBLE, rate))
                .build();
    }
}
