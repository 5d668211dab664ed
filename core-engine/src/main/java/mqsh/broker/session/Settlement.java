package mqsh.broker.session;

/** What a client does with a delivery. */
public enum Settlement {
    ACKNOWLEDGE,
    /** Dead-letters or drops the message, as {@code basic.nack} does. */
    REJECT,
    /** As {@link #REJECT}, and counts as a failed delivery of the dead letter, as {@code basic.reject} does. */
    REJECT_AS_FAILED,
    /** Requeues the message, as {@code basic.nack} does. */
    REQUEUE,
    /**
     * Requeues the message and counts toward a quorum queue's delivery limit, as {@code basic.reject} and a lost
     * connection do.
     */
    REQUEUE_AS_FAILED
}
