package mqsh.cli.format.jq;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A part of the input cannot be read. The expression fails on it as on any wrong value, and {@code try} catches that. */
public class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public InputException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
