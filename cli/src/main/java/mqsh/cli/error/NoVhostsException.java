package mqsh.cli.error;

/** A virtual host was named for a kind of broker that has none. */
public final class NoVhostsException extends UnsupportedException {
    private static final long serialVersionUID = 1;

    public NoVhostsException(Object url) {
        super(url + " has no virtual hosts. Leave out --vhost");
    }
}
