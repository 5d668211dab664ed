package mqsh.cli.error;

/** The broker refused a request, and gave a reason in its own words. */
public final class BrokerRefusedException extends RefusedException {
    private static final long serialVersionUID = 1;

    private final String reason;

    public BrokerRefusedException(String broker, String reason) {
        super(broker + " refused: " + reason);
        this.reason = reason;
    }

    public BrokerRefusedException(String broker, String reason, Throwable cause) {
        super(broker + " refused: " + reason, cause);
        this.reason = reason;
    }

    /** The broker's own words. */
    public String reason() {
        return reason;
    }
}
