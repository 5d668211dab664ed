package mqsh.cli.error;

/** The broker has no queue of this name. */
public final class NoSuchQueueException extends NotFoundException {
    private static final long serialVersionUID = 1;

    public NoSuchQueueException(String broker, String queue) {
        super("no queue '" + queue + "' on " + broker);
    }
}
