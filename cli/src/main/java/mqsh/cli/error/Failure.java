package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/**
 * An error that ends a command. Its type says what kind it is, and code that handles one kind catches that type. The
 * message is one line that names what failed, where, and the next step. The user sees it without a stack trace.
 */
public abstract sealed class Failure extends RuntimeException implements Cloneable
        permits CancelledException,
                CheckFailedException,
                InDoubtException,
                NotFoundException,
                OutputClosedException,
                RefusedException,
                SilentExit,
                TimedOutException,
                UnexpectedException,
                UnreachableException,
                UnsupportedException,
                UsageException {
    private static final long serialVersionUID = 1;

    /** The constructor of one kind, for a table that maps a broker's error codes to kinds. */
    @FunctionalInterface
    public interface Kind {
        Failure create(String message, @Nullable Throwable cause);
    }

    private String message;

    Failure(String message, @Nullable Throwable cause) {
        super(cause);
        this.message = message;
    }

    @Override
    public String getMessage() {
        return message;
    }

    /** The same failure, with a message even if its kind is normally silent. */
    public Failure withMessage() {
        return this;
    }

    /** The same failure with its place in front, such as {@code FILE:LINE}. */
    public Failure at(String place) {
        return message.isEmpty() ? this : reworded(place + ": " + message);
    }

    /** The same failure with one more sentence, such as what had been done by then. */
    public Failure and(String sentence) {
        if (message.isEmpty() || sentence.isEmpty()) {
            return this;
        }
        return reworded(message + (message.endsWith(".") || message.endsWith("?") ? " " : ". ") + sentence);
    }

    /** For throwing a stored failure again: try-with-resources cannot add an exception to itself as suppressed. */
    public Failure copy() {
        return reworded(message);
    }

    /** The same failure with another message. It is a clone, which keeps the type and the fields of any subclass. */
    public final Failure reworded(String newMessage) {
        try {
            Failure copy = (Failure) super.clone();
            copy.message = newMessage;
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
