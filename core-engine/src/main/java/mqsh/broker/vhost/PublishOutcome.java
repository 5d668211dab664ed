package mqsh.broker.vhost;

/** What became of a published message. */
public enum PublishOutcome {
    ROUTED,
    UNROUTABLE,
    /** At least one queue was full and rejected the message. The other queues have it. */
    REFUSED
}
