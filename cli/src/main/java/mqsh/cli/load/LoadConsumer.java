package mqsh.cli.load;

import java.time.Duration;
import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.error.CheckFailedException;

/**
 * One consuming thread. A message counts as reordered if this consumer has already seen a later one from the same
 * publisher.
 */
final class LoadConsumer implements Runnable {
    private static final Duration WAIT = Duration.ofMillis(10);

    private static final int FETCH_AHEAD = 8_192;

    private final Source source;
    private final LoadPlan plan;
    private final LoadCounters counters;
    private final List<SeenSequences> seen;
    private final long[] highest;

    /** {@code seen} is shared by the consumers that share the messages. */
    LoadConsumer(Source source, LoadPlan plan, LoadCounters counters, List<SeenSequences> seen) {
        this.source = source;
        this.plan = plan;
        this.counters = counters;
        this.seen = seen;
        this.highest = new long[plan.publishers()];
    }

    @Override
    public void run() {
        source.fetchAhead(FETCH_AHEAD);
        while (counters.consuming) {
            Delivery delivery = source.next(WAIT);
            if (delivery == null) {
                source.flush();
            } else {
                check(delivery);
                source.acknowledge(delivery);
            }
        }
    }

    private void check(Delivery delivery) {
        byte[] body = delivery.message().body();
        BodyStamp stamp = body.length == plan.bodyBytes() ? BodyStamp.read(body) : null;
        if (stamp == null
                || stamp.publisher() >= plan.publishers()
                || stamp.sequence() >= counters.issued.get(stamp.publisher())) {
            throw new CheckFailedException(
                    plan.destination() + " delivered a body of " + body.length + " bytes that was never sent");
        }
        if (!seen.get(stamp.publisher()).add(stamp.sequence())) {
            counters.duplicated.incrementAndGet();
            return;
        }
        if (stamp.sequence() < highest[stamp.publisher()]) {
            counters.reordered.incrementAndGet();
        } else {
            highest[stamp.publisher()] = stamp.sequence();
        }
        long now = counters.nowMicros();
        counters.latencyMicros.recordValue(Math.max(0, now - stamp.dueMicros()));
        counters.lastArrivalMicros = now;
        counters.received.incrementAndGet();
    }
}
