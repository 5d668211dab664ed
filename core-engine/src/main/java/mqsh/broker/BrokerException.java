package mqsh.broker;

/** The broker refuses an operation. The message is the reason, in RabbitMQ's words where clients depend on them. */
public final class BrokerException extends RuntimeException {
    private final ReplyCode code;

    BrokerException(ReplyCode code, String reason) {
        super(reason);
        this.code = code;
    }

    public ReplyCode code() {
        return code;
    }

    /** Such as {@code NOT_FOUND - no queue 'q' in vhost '/'}. */
    public String replyText() {
        return code + " - " + getMessage();
    }
}
