package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** The broker cannot be reached, or was lost while nothing was in doubt. Trying again is safe. */
public non-sealed class UnreachableException extends Failure {
    private static final long serialVersionUID = 1;

    public UnreachableException(String message) {
        this(message, null);
    }

    public UnreachableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
