package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** A connection that was open has ended. */
public final class ConnectionLostException extends UnreachableException {
    private static final long serialVersionUID = 1;

    public ConnectionLostException(String broker, Throwable cause) {
        super("lost the connection to " + broker + ": " + Causes.reason(cause), cause);
    }

    /** @param reason empty if none is known */
    public ConnectionLostException(String broker, String reason, @Nullable Throwable cause) {
        super("lost the connection to " + broker + (reason.isEmpty() ? "" : ": " + reason), cause);
    }
}
