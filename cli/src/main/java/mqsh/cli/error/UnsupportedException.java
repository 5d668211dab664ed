package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** This kind of broker cannot do what was asked. The message says what can be done instead. */
public non-sealed class UnsupportedException extends Failure {
    private static final long serialVersionUID = 1;

    public UnsupportedException(String message) {
        this(message, null);
    }

    public UnsupportedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
