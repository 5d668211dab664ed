package mqsh.broker.error;

/** AMQP's reply codes, which the other protocols translate. */
public enum ReplyCode {
    NO_ROUTE(312),
    CONNECTION_FORCED(320),
    ACCESS_REFUSED(403),
    NOT_FOUND(404),
    RESOURCE_LOCKED(405),
    PRECONDITION_FAILED(406),
    FRAME_ERROR(501),
    COMMAND_INVALID(503),
    CHANNEL_ERROR(504),
    UNEXPECTED_FRAME(505),
    RESOURCE_ERROR(506),
    NOT_ALLOWED(530),
    NOT_IMPLEMENTED(540),
    INTERNAL_ERROR(541);

    private final int number;

    ReplyCode(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }

    /** Whether this error closes the connection. Any other closes only the channel. */
    public boolean closesConnection() {
        return number >= 500 || this == CONNECTION_FORCED;
    }

    public BrokerException because(String reason) {
        return new BrokerException(this, reason);
    }
}
