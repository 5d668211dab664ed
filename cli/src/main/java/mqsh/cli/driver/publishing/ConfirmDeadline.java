package mqsh.cli.driver.publishing;

import java.time.Duration;
import mqsh.cli.driver.PublishRequest;

/** How long a publisher waits for the next confirm: the confirm time-out, or less after Ctrl-C. */
public final class ConfirmDeadline {
    private static final Duration AFTER_CANCEL = Duration.ofSeconds(3);

    private final PublishRequest request;
    private long sinceNanos = System.nanoTime();

    public ConfirmDeadline(PublishRequest request) {
        this.request = request;
    }

    public void renew() {
        sinceNanos = System.nanoTime();
    }

    public boolean passed() {
        long waited = System.nanoTime() - sinceNanos;
        return waited > request.confirmTimeout().toNanos()
                || (request.cancellation().isCancelled() && waited > AFTER_CANCEL.toNanos());
    }
}
