package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.OptionalLong;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Failure;

/** Decides when a consumer has had all that waited at the start: at its count, or when the queue has gone quiet for a good reason. */
final class BacklogEnd {
    private static final Duration QUIET = Duration.ofSeconds(1);
    private static final int MAX_QUIET_SPELLS = 5;

    private final Backlog backlog;
    private final ReadRequest request;
    private final long size;
    private long seen;
    private boolean reached;
    private Deadline quiet = Deadline.after(QUIET);
    private int spells;
    private boolean lookingLast;

    BacklogEnd(Backlog backlog, ReadRequest request) throws Exception {
        this.backlog = backlog;
        this.request = request;
        this.size = backlog.size(request.mode().filtered() ? ReadRequest.UNLIMITED : request.limit());
    }

    /** Counts the message, and says whether it is to be handed out. */
    boolean admits(jakarta.jms.Message message) throws JMSException {
        seen++;
        spells = 0;
        lookingLast = false;
        quiet = Deadline.after(QUIET);
        reached = size == Backlog.UNKNOWN && backlog.arrivedLater(message);
        return !reached && backlog.selects(message);
    }

    /** After the broker has said that nothing waits there is one more look, for what was on its way meanwhile. */
    void nothingCame(long held) throws Exception {
        if (lookingLast) {
            reached = true;
        } else if (quiet.passed()) {
            lookingLast = !backlog.hasWaiting(held);
            quiet = Deadline.after(QUIET);
            if (!lookingLast && ++spells == MAX_QUIET_SPELLS) {
                throw Failure.refused(
                        "the result is partial: more messages wait in " + request.from()
                                + ", but the broker hands them to no new consumer. The queue may be paused, or have an exclusive consumer or message groups");
            }
        }
    }

    boolean reached() {
        return reached || seen >= size;
    }

    OptionalLong expected() {
        return size == Backlog.UNKNOWN ? OptionalLong.empty() : OptionalLong.of(Math.min(size, request.limit()));
    }
}
