package mqsh.model;

/** A value that is malformed or out of range. The message is fit to show to a user. */
public final class InvalidValueException extends IllegalArgumentException {
    public InvalidValueException(String message) {
        super(message);
    }
}
