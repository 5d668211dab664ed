package mqsh.cli.error;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Puts an exception from the JDK or a library into words. */
public final class Causes {
    private Causes() {}

    /** The innermost cause, for the end of a sentence. */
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
}
