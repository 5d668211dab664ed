package mqsh.store;

/** The data folder cannot be used. The message is fit to show to a user. */
public final class StoreException extends RuntimeException {
    StoreException(String message) {
        super(message);
    }

    StoreException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
