package mqsh.cli.load;

import java.time.Duration;
import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.error.CheckFailedException;

/** One consuming thread. A message is reordered if this consumer has seen a later one from the same publisher. */
final class LoadConsumer implements Runnable {
    private static final Duration WAIT = Duration.ofMillis(10);

    private static final int FETCH_AHEAD = 8_192;

    private final Source source;
    private final Plan plan;
    private final LoadCounters tally;
    private final List<SeenSequences> seen;
    private final long[] highest;

    /** {@code seen} is shared by the consumers that share the messages. */
    LoadConsumer(Source source, Plan plan, LoadCounters tally, List<SeenSequences> seen) {
        this.source = source;
        this.plan = plan;
        this.tally = tally;
        this.seen = seen;
        this.highest = new long[plan.publishers()];
    }

    @Override
    public void run() {
        source.fetchAhead(FETCH_AHEAD);
        while (tally.consuming) {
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
                || stamp.sequence() >= tally.issued.get(stamp.publisher())) {
            throw new CheckFailedException(
                    plan.destination() + " delivered a body of " + body.length + " bytes that was never sent");
        }
        if (!seen.get(stamp.publisher()).add(stamp.sequence())) {
            tally.duplicated.incrementAndGet();
            return;
        }
        if (stamp.sequence() < highest[stamp.publisher()]) {
            tally.reordered.incrementAndGet();
        } else {
            highest[stamp.publisher()] = stamp.sequence();
        }
        long now = tally.nowMicros();
        tally.latencyMicros.recordValue(Math.max(0, now - stamp.dueMicros()));
        tally.lastArrivalMicros = now;
        tally.received.incrementAndGet();
    }
}
