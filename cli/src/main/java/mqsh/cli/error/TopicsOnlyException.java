package mqsh.cli.error;

/** A queue or an exchange was named for a kind of broker that has only topics. */
public final class TopicsOnlyException extends UnsupportedException {
    private static final long serialVersionUID = 1;

    public TopicsOnlyException(String broker, String name) {
        super(broker + " has topics only. Write topic://" + name);
    }
}
