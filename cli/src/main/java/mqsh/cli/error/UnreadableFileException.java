package mqsh.cli.error;

import java.io.IOException;

/** A file that the user named cannot be read. */
public final class UnreadableFileException extends UsageException {
    private static final long serialVersionUID = 1;

    public UnreadableFileException(Object file, IOException cause) {
        super("cannot read " + file + ": " + Causes.reason(cause), cause);
    }
}
