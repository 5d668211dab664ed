package mqsh.cli.error;

/** The broker accepted the login, and then refused the virtual host. */
public final class VhostRefusedException extends RefusedException {
    private static final long serialVersionUID = 1;

    private VhostRefusedException(Failure refusal) {
        super(
                refusal.and(
                                "Check the virtual host, which is the URL's path or --vhost, and the user's permissions on it")
                        .getMessage(),
                refusal.getCause());
    }

    /** For a failure in opening a virtual host. Any kind but a refusal is returned unchanged. */
    public static Failure ifRefused(Failure failure) {
        return failure instanceof RefusedException ? new VhostRefusedException(failure) : failure;
    }
}
