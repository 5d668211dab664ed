package mqsh.model;

import java.util.Objects;

/** A value that is malformed or out of range. The message is fit to show to a user. */
@PublicApi
public final class InvalidValueException extends IllegalArgumentException {
    public InvalidValueException(String message) {
        super(message);
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
