package mqsh.cli.error;

/** Ends a command with a given status and no message, because the command or its child process has reported already. */
public final class SilentExit extends Failure {
    private static final long serialVersionUID = 1;

    private final int status;

    public SilentExit(int status) {
        super("", null);
        this.status = status;
    }

    public int status() {
        return status;
    }

    @Override
    public Failure withMessage() {
        return getMessage().isEmpty() ? reworded("it ended with status " + status) : this;
    }
}
