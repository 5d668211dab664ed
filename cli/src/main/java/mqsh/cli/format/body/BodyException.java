package mqsh.cli.format.body;

import java.io.EOFException;
import mqsh.cli.error.Causes;
import mqsh.cli.format.jq.InputException;

/** One body does not decode, or cannot hold what it is to be changed to. Other messages may be fine. */
public final class BodyException extends InputException {
    private static final long serialVersionUID = 1;

    public BodyException(String message) {
        super(message, null);
    }

    BodyException(String what, Throwable cause) {
        super(what + ": " + (cause instanceof EOFException ? "it ends early" : firstLine(cause)), cause);
    }

    private static String firstLine(Throwable cause) {
        String words = cause instanceof BodyException own ? own.getMessage() : Causes.reason(cause);
        return words.lines().findFirst().orElse("");
    }
}
