package mqsh.cli.error;

/** The user stopped the command before its work was done. */
public final class CancelledException extends Failure {
    private static final long serialVersionUID = 1;

    public CancelledException() {
        this("interrupted");
    }

    public CancelledException(String message) {
        super(message, null);
    }
}
