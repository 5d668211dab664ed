package mqsh.broker;

/** What a client does with a delivery. */
public enum Settlement {
    ACKNOWLEDGE,
    /** Dead-letters it, or drops it. */
    REJECT,
    /** Puts it back, as {@code basic.nack} does. */
    REQUEUE,
    /** Puts it back and counts toward a quorum queue's delivery limit, as {@code basic.reject} and a crash do. */
    REQUEUE_AS_FAILED
}
