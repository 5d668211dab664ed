package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** A request was sent but not confirmed, so trying again may do it twice. */
public final class InDoubtException extends Failure {
    private static final long serialVersionUID = 1;

    public InDoubtException(String message) {
        this(message, null);
    }

    public InDoubtException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
