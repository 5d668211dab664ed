package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** The broker or a safety rule refused the request. */
public non-sealed class RefusedException extends Failure {
    private static final long serialVersionUID = 1;

    public RefusedException(String message) {
        this(message, null);
    }

    public RefusedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
