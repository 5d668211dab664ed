package mqsh.cli.command.check;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ForwardingSource;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** Notices other consumers, which could take a message before an assertion sees it. */
final class OtherConsumerWatch extends ForwardingSource {
    private static final Duration INTERVAL = Duration.ofMillis(200);

    /** The broker's count lags a moment behind this source's own acknowledgements. */
    private static final int ASKED_AGAIN = 3;

    private Deadline nextLook = Deadline.after(INTERVAL);
    private @Nullable String doubt;

    OtherConsumerWatch(Source source) {
        super(source);
        check();
    }

    /** Why a message may have gone unseen; null if none can have. */
    @Nullable
    String doubt() {
        return doubt;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        if (doubt == null && nextLook.passed() && wait.compareTo(Cancellation.SLICE) >= 0) {
            check();
        }
        return source.next(wait);
    }

    @Override
    public boolean stop() {
        if (doubt == null) {
            check();
        }
        return source.stop();
    }

    private void check() {
        OptionalLong others = source.otherConsumers();
        for (int i = 0; i < ASKED_AGAIN && others.orElse(0) > 0; i++) {
            LockSupport.parkNanos(INTERVAL.toNanos() / 10);
            others = source.otherConsumers();
        }
        if (others.isEmpty()) {
            doubt = "the broker does not say whether other consumers take messages from it";
        } else if (others.getAsLong() > 0) {
            doubt = "it has " + Words.count(others.getAsLong(), "other consumer")
                    + ", which could take a message first";
        }
        nextLook = Deadline.after(INTERVAL);
    }
}
