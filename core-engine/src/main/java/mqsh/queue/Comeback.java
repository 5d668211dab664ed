package mqsh.queue;

/** How a delivered message came back to its queue. */
public enum Comeback {
    /** Its client returned it, as {@code basic.nack} does. */
    RETURNED,
    /** It counts toward a delivery limit, as after {@code basic.reject} or a lost connection. */
    FAILED,
    /** The broker took it back, as after a consumer's time-out. */
    RECALLED
}
