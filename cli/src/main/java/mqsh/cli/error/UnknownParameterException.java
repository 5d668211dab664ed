package mqsh.cli.error;

import java.util.Collection;

/** A URL has a parameter that its driver does not know, and that could matter if it were ignored. */
public final class UnknownParameterException extends UsageException {
    private static final long serialVersionUID = 1;

    public UnknownParameterException(String name, Collection<String> known) {
        super("unknown parameter '" + name + "' in the URL. Known: " + String.join(", ", known));
    }
}
