package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** A queue, an exchange or the like does not exist, or a message was unroutable. */
public non-sealed class NotFoundException extends Failure {
    private static final long serialVersionUID = 1;

    public NotFoundException(String message) {
        this(message, null);
    }

    public NotFoundException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
