package mqsh.cli.error;

/** Taking a message over this protocol would lose a part of it, or mqsh cannot rule that out. */
public final class LossyReadException extends RefusedException {
    private static final long serialVersionUID = 1;

    /** @param instead how to read the messages whole, such as {@code Use amqp://} */
    public LossyReadException(String reason, String instead) {
        super(reason + ". " + instead + ". To accept the loss, add --lossy (--force includes it)");
    }
}
