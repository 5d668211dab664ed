package mqsh.cli.error;

/** An exchange was named for a kind of broker that has none. */
public final class NoExchangesException extends UnsupportedException {
    private static final long serialVersionUID = 1;

    public NoExchangesException(String broker) {
        super(broker + " has no exchanges. Name a queue or a topic://NAME in place of -e");
    }
}
