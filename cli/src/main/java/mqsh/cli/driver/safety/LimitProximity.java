package mqsh.cli.driver.safety;

import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Words;

/** How near a message is to the delivery limit of its queue. */
public enum LimitProximity {
    LOW,
    /** Half of its attempts are used. It is fetched on its own, and peeking or filtering stops at it. */
    HALF_USED,
    /** Three quarters of its attempts are used. It is not taken without --force. */
    NEARLY_USED,
    /** A dead letter whose inherited count is past the limit. The broker drops it whenever it is requeued. */
    PAST_LIMIT;

    /** A count inherited from another queue does not show that runs fail here, so a smaller safety margin applies. */
    private static final long INHERITED_MARGIN = 8;

    /**
     * Below this delivery limit nothing is prefetched, since a few failed runs would destroy all prefetched messages.
     */
    private static final long LEAST_LIMIT_FOR_BATCHES = 4;

    /** Where messages return in turn, a limit this high leaves room to prefetch behind one that has failed only once. */
    private static final long LEAST_LIMIT_FOR_BATCHES_AFTER_A_FAILURE = 20;

    public static LimitProximity of(UsedAttempts usedAttempts, AllowedAttempts attempts) {
        if (usedAttempts.failures() == 0 || !attempts.isLimited()) {
            return LOW;
        }
        long left = attempts.limit() - usedAttempts.failures();
        long margin = usedAttempts.inherited() ? Math.min(attempts.limit(), INHERITED_MARGIN) : attempts.limit();
        if (left < 0) {
            return PAST_LIMIT;
        }
        if (left <= margin / 4) {
            return NEARLY_USED;
        }
        return left <= margin / 2 ? HALF_USED : LOW;
    }

    /** Whether more messages may be prefetched after this one. It is stricter if the limit is only assumed. */
    public static boolean allowsBatches(UsedAttempts usedAttempts, AllowedAttempts attempts) {

        return of(usedAttempts, attempts) == LOW
                && !mayPrecedeOneAtItsLimit(usedAttempts, attempts)
                && attempts.limit() >= LEAST_LIMIT_FOR_BATCHES
                && !(attempts.assumed() && usedAttempts.failures() > 1 && !usedAttempts.inherited());
    }

    /** A prefetched message is lost with the connection if it is at its limit, and its count shows only on arrival. */
    private static boolean mayPrecedeOneAtItsLimit(UsedAttempts usedAttempts, AllowedAttempts attempts) {
        long harmless = attempts.limit() >= LEAST_LIMIT_FOR_BATCHES_AFTER_A_FAILURE ? 1 : 0;
        return attempts.returnsInTurn() && !usedAttempts.inherited() && usedAttempts.failures() > harmless;
    }

    /** Whether the message must be published anew, because requeueing would destroy it or bring it near its limit. */
    public static boolean forbidsRequeue(UsedAttempts usedAttempts, AllowedAttempts attempts) {
        if (attempts.requeueIsFree() || !attempts.isLimited()) {
            return of(usedAttempts, attempts) == PAST_LIMIT;
        }
        return usedAttempts.failures() + 1 > attempts.limit() / 2
                || (attempts.assumed() && usedAttempts.failures() > 0);
    }

    /** Refuses to take or hold a message that a few more failed runs would destroy. */
    public static void requireAttemptsLeft(UsedAttempts usedAttempts, AllowedAttempts attempts, ReadRequest request) {
        LimitProximity risk = of(usedAttempts, attempts);
        boolean requeues = request.mode().requeues();
        if (!request.force() && (risk == NEARLY_USED || (risk == HALF_USED && requeues))) {
            throw new RefusedException("a message in " + request.from() + " has failed "
                            + Words.count(usedAttempts.failures(), "time")
                            + ", and the broker " + (attempts.assumed() ? "by default " : "")
                            + "drops or dead-letters it after "
                            + (attempts.limit() + 1)
                            + ". A run that is killed or cut off counts as one more, so mqsh stopped here")
                    .and(
                            requeues
                                    ? "Take the messages with move or dump --take, without a filter; or add --force"
                                    : "Mend what makes the runs fail, then add --force");
        }
    }
}
