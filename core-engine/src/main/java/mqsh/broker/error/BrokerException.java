package mqsh.broker.error;

import java.util.Objects;

/** The broker refuses an operation. The message is the reason, in RabbitMQ's words where clients depend on them. */
public final class BrokerException extends RuntimeException {
    private final ReplyCode code;

    BrokerException(ReplyCode code, String reason) {
        super(reason);
        this.code = code;
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }

    public ReplyCode code() {
        return code;
    }

    /** Such as {@code NOT_FOUND - no queue 'q' in vhost '/'}. */
    public String replyText() {
        return code + " - " + getMessage();
    }
}
