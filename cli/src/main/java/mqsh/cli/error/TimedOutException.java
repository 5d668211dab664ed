package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** The messages or the state that a command waited for did not come in time. */
public final class TimedOutException extends Failure {
    private static final long serialVersionUID = 1;

    public TimedOutException(String message) {
        this(message, null);
    }

    public TimedOutException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
