package mqsh.cli.driver;

/**
 * A queue's delivery limit. A kill or a lost connection always counts as one failed delivery for each message that was
 * delivered and not acknowledged.
 *
 * @param limit how many failed deliveries a message survives; one more, and it is dropped or dead-lettered
 * @param assumed the broker could not be asked, so the limit is its vendor's default
 * @param requeueIsFree closing the source in good order costs the messages that it holds nothing
 * @param returnsInTurn a returned message goes behind those that were returned earlier, so the first in line need not be
 *     the one that has failed most often
 */
public record AllowedAttempts(long limit, boolean assumed, boolean requeueIsFree, boolean returnsInTurn) {
    public static final AllowedAttempts UNLIMITED = new AllowedAttempts(Long.MAX_VALUE, false, true);

    /** For a broker of which nothing is known: the lowest default among the brokers that mqsh knows. */
    public static final AllowedAttempts UNKNOWN_BROKER = new AllowedAttempts(4, true, false);

    /** For a broker that returns each message to its place. */
    public AllowedAttempts(long limit, boolean assumed, boolean requeueIsFree) {
        this(limit, assumed, requeueIsFree, false);
    }

    public boolean isLimited() {
        return limit != Long.MAX_VALUE;
    }
}
