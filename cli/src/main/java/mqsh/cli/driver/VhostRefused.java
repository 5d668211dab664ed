package mqsh.cli.driver;

import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;

/** The cause of a failure in which the broker took the login and then refused the virtual host. */
public final class VhostRefused extends Exception {
    private static final long serialVersionUID = 1;

    private VhostRefused(Failure refusal) {
        super(refusal.getMessage(), refusal.getCause());
    }

    /** For what went wrong in opening a virtual host. Only a refusal is marked, and gets advice. */
    public static Failure ifSo(Failure failure) {
        return failure.is(ExitCode.REFUSED)
                ? new Failure(ExitCode.REFUSED, failure.getMessage(), new VhostRefused(failure))
                        .and(
                                "Check the virtual host, which is the URL's path or --vhost, and the user's permissions on it")
                : failure;
    }
}
