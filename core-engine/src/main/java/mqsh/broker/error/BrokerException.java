package mqsh.broker.error;

import java.util.Objects;

/** The broker refuses an operation. The message is the reason, in RabbitMQ's words where clients depend on them. */
public final class BrokerException extends RuntimeException {
    /** Causes that share one reply code in AMQP 0-9-1, but have different errors in other protocols. */
    public enum Detail {
        NONE,
        NO_PERMISSION,
        FOREIGN_USER_ID,
        UNKNOWN_EXCHANGE_TYPE
    }

    private final ReplyCode code;
    private final Detail detail;

    BrokerException(ReplyCode code, String reason) {
        this(code, reason, Detail.NONE);
    }

    private BrokerException(ReplyCode code, String reason, Detail detail) {
        super(reason);
        this.code = code;
        this.detail = detail;
    }

    public BrokerException as(Detail which) {
        return new BrokerException(code, getMessage(), which);
    }

    public boolean is(Detail which) {
        return detail == which;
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
