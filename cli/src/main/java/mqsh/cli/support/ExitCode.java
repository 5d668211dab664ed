package mqsh.cli.support;

/** The exit statuses that scripts depend on. */
public enum ExitCode {
    DONE(0, "Done"),
    CHECK_FAILED(1, "A check failed"),
    USAGE(2, "Wrong usage or unreadable input"),
    TIMED_OUT(3, "Nothing, or fewer than --count, arrived in time"),
    NOT_FOUND(4, "No such queue or exchange, or the message was unroutable"),
    UNREACHABLE(5, "Broker unreachable, or connection lost with nothing in doubt"),
    REFUSED(6, "Refused by the broker or by a safety rule"),
    UNSUPPORTED(7, "This kind of broker cannot do that"),
    IN_DOUBT(8, "Sent but not confirmed, so a retry may duplicate"),
    OTHER(70, "Any other failure"),
    INTERRUPTED(130, "Stopped by Ctrl-C before the work was done"),
    OUTPUT_CLOSED(141, "The reader of the output left before the work was done");

    private final int status;
    private final String meaning;

    ExitCode(int status, String meaning) {
        this.status = status;
        this.meaning = meaning;
    }

    public int status() {
        return status;
    }

    public String meaning() {
        return meaning;
    }
}
