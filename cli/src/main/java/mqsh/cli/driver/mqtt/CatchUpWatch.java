package mqsh.cli.driver.mqtt;

import java.time.Duration;
import mqsh.cli.support.Deadline;

/**
 * Tells when a session's backlog has ended although new messages keep coming. A broker with a backlog fills the client's
 * window whenever that has room. So if only a few messages come between pauses, for some seconds, they are new ones.
 */
final class CatchUpWatch {
    static final Duration PERIOD = Duration.ofSeconds(3);

    /** The smallest default window among the brokers, which is RabbitMQ's. */
    private static final int BURST = 10;

    private static final int PAUSES = 4;

    private Deadline periodEnd = Deadline.after(PERIOD);
    private int pauses;
    private int sincePause;

    void delivered() {
        if (++sincePause >= BURST) {
            pauses = 0;
        }
    }

    /** The broker had room for messages, answered a request, and sent none. */
    void paused() {
        if (pauses++ == 0) {
            periodEnd = Deadline.after(PERIOD);
        }
        sincePause = 0;
    }

    boolean hasCaughtUp() {
        return pauses >= PAUSES && periodEnd.passed();
    }
}
