package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** A check ran to its end, and found that what was expected is not true. */
public final class CheckFailedException extends Failure {
    private static final long serialVersionUID = 1;

    public CheckFailedException(String message) {
        this(message, null);
    }

    public CheckFailedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
