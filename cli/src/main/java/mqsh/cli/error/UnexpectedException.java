package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** A failure of no other kind, such as a full disk or an answer that cannot be read. */
public final class UnexpectedException extends Failure {
    private static final long serialVersionUID = 1;

    public UnexpectedException(String message) {
        this(message, null);
    }

    public UnexpectedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
