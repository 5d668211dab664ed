package mqsh.cli.driver.safety;

import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.error.RefusedException;

/**
 * Whether a destination keeps what is sent to it, beyond confirming it. Brokers confirm messages that they then filter
 * out, replace, expire or push others out for.
 *
 * @param reason for {@link Verdict#DROPS} it completes "DESTINATION ..."; for {@link Verdict#UNKNOWN} it says why the
 *     broker could not be asked
 */
public record DestinationFacts(Verdict verdict, String reason) {
    public static final DestinationFacts KEPT = new DestinationFacts(Verdict.KEEPS, "");

    public static final DestinationFacts TEMPORARY = drops("is temporary, and goes with the connection that made it");

    public enum Verdict {
        KEEPS,
        DROPS,
        UNKNOWN
    }

    public static DestinationFacts drops(String how) {
        return new DestinationFacts(Verdict.DROPS, how);
    }

    public static DestinationFacts unknown(String obstacle) {
        return new DestinationFacts(Verdict.UNKNOWN, obstacle);
    }

    /** The obstacle can only name --api, which does not apply to the other broker of a move or a copy. */
    public static DestinationFacts withoutApi(String obstacle) {
        return unknown(obstacle + ". With --to-url, name the API with --to-api");
    }

    /** Whether the destination must be checked. For new messages, and with --force, the broker's confirm is enough. */
    public static boolean matters(PublishRequest request) {
        return request.isResend() && !request.force();
    }

    /** Refuses to resend messages to a destination that is not known to keep them. */
    public void require(Destination to, PublishRequest request) {
        if (verdict == Verdict.KEEPS || !matters(request)) {
            return;
        }
        if (verdict == Verdict.DROPS) {
            throw new RefusedException(to + " " + reason).and("Send the messages elsewhere, or add --force");
        }
        throw new RefusedException(
                        "a broker also confirms messages that a full or filtering queue drops, and mqsh cannot tell whether "
                                + to + " would keep them: " + reason)
                .and("If you know that it keeps them, add --force");
    }
}
