package mqsh.cli.pipeline;

import java.time.Duration;
import java.util.function.Supplier;
import mqsh.cli.driver.Source;
import org.jspecify.annotations.Nullable;

/** Ends a subscription to a topic or an exchange when all that was published in time has arrived. */
final class TopicScan extends ScanToEnd {
    /** A topic that never falls silent is read for this much longer, provided that mqsh has caught up with it once. */
    private static final Duration OVERTIME = Duration.ofSeconds(2);

    /** Whether the source has had no message ready at some moment since the time was up. */
    private boolean caughtUp;

    private boolean nothingOnItsWay;

    TopicScan(Source source, Supplier<@Nullable Duration> time) {
        super(source, time);
    }

    @Override
    void onCaughtUp() {
        caughtUp = true;
    }

    @Override
    void onLateMessage(Duration overtime) {
        if (overtime.compareTo(caughtUp ? OVERTIME : STALL) >= 0 && !stop() && !caughtUp) {
            markUnproven();
        }
    }

    @Override
    void onLateSilence(Duration silence) {
        if (nothingOnItsWay) {
            stop();
            return;
        }
        // The question is a round trip, so messages that a stalled network or broker kept back arrive before its
        // answer.
        nothingOnItsWay = source.waiting().orElse(0) == 0;
        caughtUp = nothingOnItsWay;
    }
}
