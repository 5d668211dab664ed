package mqsh.cli.driver.safety;

import mqsh.cli.driver.Attempts;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Words;

/** How near a message is to the delivery limit of its queue. */
public enum Risk {
    LOW,
    /** Half of its attempts are used: it is fetched alone, and no longer held for a look. */
    WORN,
    /** Three quarters are used: it is no longer taken. */
    SPENT,
    /** A dead letter that came with a count past the limit. However it is put back, the broker drops it. */
    PAST_LIMIT;

    /** An inherited count says nothing of how often runs fail here, so such a message is judged by a short margin. */
    private static final long INHERITED_MARGIN = 8;

    /** Under a lower limit, a few failed runs would use up the attempts of all that was fetched ahead. */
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

    /** Whether others may be fetched along with such a message. A limit that is only assumed may be far lower. */
    public static boolean allowsBatches(UsedAttempts wear, Attempts attempts) {
        return of(wear, attempts) == LOW
                && attempts.limit() >= LEAST_LIMIT_FOR_BATCHES
                && !(attempts.assumed() && wear.failures() > 1 && !wear.inherited());
    }

    /** Whether the message must be published anew, because putting it back would wear it too far or destroy it. */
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
