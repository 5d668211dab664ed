package mqsh.cli.error;

/** The AMQP 1.0 sections in a dump are damaged. */
public final class UnreadableSectionsException extends UsageException {
    private static final long serialVersionUID = 1;

    public UnreadableSectionsException(Exception cause) {
        super("the message's protocol_fields.amqp1.sections cannot be read: " + cause.getMessage());
    }
}
