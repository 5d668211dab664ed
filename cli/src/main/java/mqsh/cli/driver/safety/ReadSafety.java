package mqsh.cli.driver.safety;

import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.error.RefusedException;

/** The one check, before anything is taken, of whether a queue can be read as asked without harm. */
public final class ReadSafety {
    private static final String WAYS_OUT =
            "Take the messages with receive, dump --take or move, without a filter; or add --force";

    private ReadSafety() {}

    public static void require(ReadRequest request, SourceFacts facts) {
        if (request.force()) {
            return;
        }
        if (facts.hazards().contains(SourceFacts.Hazard.DELETED_ON_LEAVING)) {
            throw new RefusedException(request.from()
                    + " is auto-delete: the broker would delete it or its messages when mqsh leaves as its last consumer. "
                    + (request.span() == ReadRequest.Span.LISTEN
                            ? "Use receive, or add --force"
                            : "To read it anyway, add --force"));
        }
        if (request.mode().requeues()) {
            requireHarmlessRequeue(request.from(), facts);
        }
    }

    private static void requireHarmlessRequeue(Destination queue, SourceFacts facts) {
        AllowedAttempts attempts = facts.attempts();
        if (attempts == null) {
            throw new RefusedException(
                            "browsing a queue with a delivery limit can destroy messages, and mqsh cannot tell what kind "
                                    + queue + " is: " + facts.obstacle())
                    .and("If it has no such limit, add --force");
        }
        if (attempts.isLimited() && (!attempts.requeueIsFree() || attempts.limit() == 0)) {
            throw new RefusedException(
                    queue + (attempts.assumed() ? " probably has" : " has") + " a delivery limit of " + attempts.limit()
                            + (attempts.requeueIsFree()
                                    ? ": if browsing were cut short, the broker would drop or dead-letter the messages. "
                                    : ": browsing requeues messages, which this broker counts as a failed delivery, and past the limit it drops or dead-letters them. ")
                            + WAYS_OUT);
        }
        if (facts.hazards().contains(SourceFacts.Hazard.DROPS_ON_REQUEUE)) {
            throw new RefusedException(
                    queue + " has a length limit: browsing requeues messages, and the broker may then drop newer ones. "
                            + WAYS_OUT);
        }
        if (facts.hazards().contains(SourceFacts.Hazard.DELAYS_REQUEUE)) {
            throw new RefusedException(queue
                    + " delays requeued messages, so newer ones would overtake those that mqsh browses. " + WAYS_OUT);
        }
    }
}
