package mqsh.cli.error;

/** The program that read the output has exited. Like other Unix tools, mqsh prints nothing about it. */
public final class OutputClosedException extends Failure {
    private static final long serialVersionUID = 1;

    public OutputClosedException() {
        super("", null);
    }

    @Override
    public Failure withMessage() {
        return getMessage().isEmpty() ? reworded("the output was closed") : this;
    }
}
