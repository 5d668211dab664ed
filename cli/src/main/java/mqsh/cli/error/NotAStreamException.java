package mqsh.cli.error;

/** An offset was given for a queue that is not a stream. */
public final class NotAStreamException extends UsageException {
    private static final long serialVersionUID = 1;

    public NotAStreamException(Object queue) {
        super("--offset is for streams, and " + queue + " is not one. Leave it out");
    }
}
