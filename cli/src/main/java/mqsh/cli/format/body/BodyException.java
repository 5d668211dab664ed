package mqsh.cli.format.body;

import java.io.EOFException;
import mqsh.cli.error.Causes;
import mqsh.cli.format.jq.InputException;

/** One body cannot be decoded, or its changed value cannot be encoded. Other messages may be fine. */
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
