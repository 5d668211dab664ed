package mqsh.cli.driver.jms.reading;

import java.time.Duration;
import java.util.Optional;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.mapping.FromJms;
import mqsh.cli.driver.jms.vendor.Browser;
import org.jspecify.annotations.Nullable;

/** Shows what waits in a queue, and keeps none of it from other consumers. */
final class BrowserSource implements Source {
    private final Lease lease;
    private final FromJms mapping;
    private final Browser browser;
    private long browsed;
    private boolean ended;

    BrowserSource(Lease lease, FromJms mapping, Browser browser) {
        this.lease = lease;
        this.mapping = mapping;
        this.browser = browser;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        try {
            jakarta.jms.Message message = ended ? null : browser.next();
            ended = message == null;
            return message == null ? null : mapping.delivery(message, ++browsed);
        } catch (Exception e) {
            throw lease.explain(e);
        }
    }

    @Override
    public Optional<String> withheldBodies() {
        return browser.withheldBodies();
    }

    @Override
    public boolean exhausted() {
        return ended;
    }

    @Override
    public UsedAttempts usedAttempts(Delivery delivery) {
        return UsedAttempts.NONE;
    }

    @Override
    public void close() {
        try (lease) {
            browser.close();
        }
    }
}
