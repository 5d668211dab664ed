package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** An option, a URL or an input file is wrong, so trying again cannot help. */
public non-sealed class UsageException extends Failure {
    private static final long serialVersionUID = 1;

    public UsageException(String message) {
        this(message, null);
    }

    public UsageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
