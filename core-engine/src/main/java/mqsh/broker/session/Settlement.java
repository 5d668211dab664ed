package mqsh.broker.session;

/** What a client does with a delivery. */
public enum Settlement {
    ACKNOWLEDGE,
    /** Dead-letters it or drops it, as {@code basic.nack} does. */
    REJECT,
    /** The same, as a failure that its dead letter remembers, as {@code basic.reject} does. */
    REJECT_AS_FAILED,
    /** Puts it back, as {@code basic.nack} does. */
    REQUEUE,
    /** Puts it back and counts toward a quorum queue's delivery limit, as {@code basic.reject} and a crash do. */
    REQUEUE_AS_FAILED
}
