package mqsh.cli.driver.amqp;

import java.time.Duration;
import mqsh.cli.driver.PublishRequest;

/** How long a publisher waits for a broker that makes no headway: the confirm time-out, or less after Ctrl-C. */
final class Patience {
    private static final Duration AFTER_CANCEL = Duration.ofSeconds(3);

    private final PublishRequest request;
    private long sinceNanos = System.nanoTime();

    Patience(PublishRequest request) {
        this.request = request;
    }

    void renew() {
        sinceNanos = System.nanoTime();
    }

    boolean isOver() {
        long waited = System.nanoTime() - sinceNanos;
        return waited > request.confirmTimeout().toNanos()
                || (request.cancellation().isCancelled() && waited > AFTER_CANCEL.toNanos());
    }
}
