package mqsh.cli.driver.safety;

import mqsh.cli.driver.Attempts;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Words;

/** How near a message is to the delivery limit of its queue. */
public enum Risk {
    LOW,
    /** Half of its attempts are used. It is fetched on its own, and peeking or filtering stops at it. */
    WORN,
    /** Three quarters of its attempts are used. It is not taken without --force. */
    SPENT,
    /** A dead letter whose inherited count is past the limit. The broker drops it whenever it is requeued. */
    PAST_LIMIT;

    /** A count inherited from another queue does not show that runs fail here, so a smaller safety margin applies. */
    private static final long INHERITED_MARGIN = 8;

    /**
     * Below this delivery limit nothing is prefetched, since a few failed runs would destroy all prefetched messages.
     */
    private static final long LEAST_LIMIT_FOR_BATCHES = 4;

    public static Risk of(UsedAttempts wear, Attempts attempts) {
        if (wear.failures() == 0 || !attempts.isLimited()) {
            return LOW;
        }
        long left = attempts.limit() - wear.failures();
        long margin = wear.inherited() ? Math.min(attempts.limit(), INHERITED_MARGIN) : attempts.limit();
        if (left < 0) {
            return PAST_LIMIT;
        }
        if (left <= margin / 4) {
            return SPENT;
        }
        return left <= margin / 2 ? WORN : LOW;
    }

    /** Whether more messages may be prefetched after this one. It is stricter if the limit is only assumed. */
    public static boolean allowsBatches(UsedAttempts wear, Attempts attempts) {
        return of(wear, attempts) == LOW
                && attempts.limit() >= LEAST_LIMIT_FOR_BATCHES
                && !(attempts.assumed() && wear.failures() > 1 && !wear.inherited());
    }

    /** Whether the message must be published anew, because requeueing would destroy it or bring it near its limit. */
    public static boolean forbidsPutBack(UsedAttempts wear, Attempts attempts) {
        if (attempts.putBackIsFree() || !attempts.isLimited()) {
            return of(wear, attempts) == PAST_LIMIT;
        }
        return wear.failures() + 1 > attempts.limit() / 2 || (attempts.assumed() && wear.failures() > 0);
    }

    /** Refuses to take or hold a message that a few more failed runs would destroy. */
    public static void requireBearable(UsedAttempts wear, Attempts attempts, ReadRequest request) {
        Risk risk = of(wear, attempts);
        boolean looks = request.mode().looks();
        if (!request.force() && (risk == SPENT || (risk == WORN && looks))) {
            throw new RefusedException(
                            "a message in " + request.from() + " has failed " + Words.count(wear.failures(), "time")
                                    + ", and the broker " + (attempts.assumed() ? "by default " : "")
                                    + "drops or dead-letters it after "
                                    + (attempts.limit() + 1)
                                    + ". A run that is killed or cut off counts as one more, so mqsh stopped here")
                    .and(
                            looks
                                    ? "Take the messages with move or dump --take, without a filter; or add --force"
                                    : "Mend what makes the runs fail, then add --force");
        }
    }
}
