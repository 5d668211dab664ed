package mqsh.server.management;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mqsh.broker.service.Traffic;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;

/**
 * Message counts, each with the rate that RabbitMQ gives in {@code …_details}. Nothing samples in the background: a
 * rate is the average since an earlier request for the same object, at least a second ago, and is zero the first time.
 */
final class MessageStats {
    private static final long MIN_INTERVAL_MILLIS = 1000;
    private static final List<String> DEPTH_FIELDS = List.of("messages", "messages_ready", "messages_unacknowledged");
    private static final List<String> QUEUE_FIELDS = List.of("publish", "deliver_get", "redeliver", "ack");
    private static final List<Traffic.Event> DELIVERIES =
            List.of(Traffic.Event.DELIVER, Traffic.Event.DELIVER_NO_ACK, Traffic.Event.GET, Traffic.Event.GET_NO_ACK);
    private static final List<String> TRAFFIC_FIELDS = Stream.concat(
                    Arrays.stream(Traffic.Event.values())
                            .map(event -> event.name().toLowerCase(Locale.ROOT)),
                    Stream.of("deliver_get"))
            .toList();
    private static final FieldTable AT_REST = FieldTable.EMPTY.with("rate", decimal(0));

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and there are several for each queue.
    private record Sample(long atMillis, long[] totals) {}

    private record Samples(Sample older, Sample newer) {}

    private final Map<Object, Samples> depths = new WeakHashMap<>();
    private final Map<Object, Samples> totals = new WeakHashMap<>();

    FieldTable of(ApiRequest request, MessageQueue queue) {
        QueueCounts counts = queue.counts();
        return describe(
                totals,
                queue,
                wants(request, "msg_rates_age"),
                QUEUE_FIELDS,
                counts.published(),
                counts.delivered(),
                counts.redelivered(),
                counts.acknowledged());
    }

    FieldTable of(ApiRequest request, Traffic traffic) {
        return describe(
                totals,
                traffic,
                wants(request, "msg_rates_age"),
                TRAFFIC_FIELDS,
                LongStream.concat(
                                Arrays.stream(Traffic.Event.values()).mapToLong(traffic::total),
                                LongStream.of(DELIVERIES.stream()
                                        .mapToLong(traffic::total)
                                        .sum()))
                        .toArray());
    }

    /**
     * How many messages these queues hold. {@code owner} is the key under which earlier counts of the same queues are
     * kept.
     */
    FieldTable depth(ApiRequest request, Object owner, List<MessageQueue> queues) {
        long ready = 0;
        long unacknowledged = 0;
        for (MessageQueue queue : queues) {
            QueueCounts counts = queue.counts();
            ready += counts.ready();
            unacknowledged += counts.unacknowledged();
        }
        return describe(
                depths,
                owner,
                wants(request, "lengths_age"),
                DEPTH_FIELDS,
                ready + unacknowledged,
                ready,
                unacknowledged);
    }

    private static boolean wants(ApiRequest request, String samples) {
        return request.call().query(samples) != null;
    }

    private static FieldTable describe(
            Map<Object, Samples> history, Object owner, boolean withSamples, List<String> fields, long... values) {
        Sample now = new Sample(System.currentTimeMillis(), values);
        Sample base = history.merge(
                        owner,
                        new Samples(now, now),
                        (known, fresh) ->
                                Math.abs(now.atMillis() - known.newer().atMillis()) < MIN_INTERVAL_MILLIS
                                        ? known
                                        : new Samples(known.newer(), now))
                .older();
        long millis = Math.max(now.atMillis() - base.atMillis(), MIN_INTERVAL_MILLIS);
        FieldTable.Builder stats = FieldTable.builder();
        for (int i = 0; i < values.length; i++) {
            long change = values[i] - base.totals()[i];
            FieldValue rate = decimal(Math.round(change * 1e4 / millis) / 10.0);
            FieldTable details = change == 0 ? AT_REST : FieldTable.EMPTY.with("rate", rate);
            if (withSamples) {
                details = details.toBuilder()
                        .put("avg", decimal((values[i] + base.totals()[i]) / 2.0))
                        .put("avg_rate", rate)
                        .put("samples", new FieldValue.Array(List.of(sample(now, i), sample(base, i))))
                        .build();
            }
            stats.put(fields.get(i), values[i]).put(fields.get(i) + "_details", details);
        }
        return stats.build();
    }

    private static FieldValue sample(Sample sample, int field) {
        return FieldTable.builder()
                .put("sample", sample.totals()[field])
                .put("timestamp", sample.atMillis())
                .build();
    }

    private static FieldValue decimal(double value) {
        return new FieldValue.Floating(FieldType.DOUBLE, value);
    }
}
