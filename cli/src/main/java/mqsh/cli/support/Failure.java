package mqsh.cli.support;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * The only way that a command fails. The message is one line that names what failed, where, and the next step; the
 * user sees it after {@code mqsh: }, without a stack trace.
 */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public Failure(ExitCode code, String message) {
        this(code.status(), message, null);
    }

    public Failure(ExitCode code, String message, @Nullable Throwable cause) {
        this(code.status(), message, cause);
    }

    private Failure(int status, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    public static Failure usage(String message) {
        return new Failure(ExitCode.USAGE, message);
    }

    public static Failure notFound(String message) {
        return new Failure(ExitCode.NOT_FOUND, message);
    }

    public static Failure refused(String message) {
        return new Failure(ExitCode.REFUSED, message);
    }

    public static Failure unsupported(String message) {
        return new Failure(ExitCode.UNSUPPORTED, message);
    }

    /** Ends the command with this status and prints nothing: all was said already, or a child process spoke. */
    public static Failure silent(int status) {
        return new Failure(status, "", null);
    }

    public static Failure interrupted() {
        return new Failure(ExitCode.INTERRUPTED, "interrupted");
    }

    public static Failure unreadable(Object file, IOException cause) {
        return new Failure(ExitCode.USAGE, "cannot read " + file + ": " + reason(cause), cause);
    }

    /** The innermost cause in words, for the end of a sentence. */
    public static String reason(Throwable thrown) {
        Throwable root = thrown;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (root instanceof NoSuchFileException) {
            return "no such file";
        }
        if (root instanceof AccessDeniedException) {
            return "permission denied";
        }
        return requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }

    public int status() {
        return status;
    }

    public boolean is(ExitCode code) {
        return status == code.status();
    }

    @Override
    public String getMessage() {
        return requireNonNullElse(super.getMessage(), "");
    }

    public Failure copy() {
        return new Failure(status, getMessage(), getCause());
    }

    /** The same failure, with words if it had none. */
    public Failure spoken() {
        return getMessage().isEmpty() ? new Failure(status, "it ended with status " + status, null) : this;
    }

    /** The same failure with its place in front, such as {@code FILE:LINE}. */
    public Failure at(String place) {
        return getMessage().isEmpty() ? this : new Failure(status, place + ": " + getMessage(), getCause());
    }

    /** The same failure with one more sentence, such as what had been done by then. */
    public Failure and(String sentence) {
        if (getMessage().isEmpty() || sentence.isEmpty()) {
            return this;
        }
        String joint = getMessage().endsWith(".") || getMessage().endsWith("?") ? " " : ". ";
        return new Failure(status, getMessage() + joint + sentence, getCause());
    }
}
