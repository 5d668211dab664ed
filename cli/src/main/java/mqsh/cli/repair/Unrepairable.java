package mqsh.cli.repair;

import org.jspecify.annotations.Nullable;

/** A change cannot be made to one message. The text says why, in words for the user. */
public final class Unrepairable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unrepairable(@Nullable String why) {
        super(why, null, false, false);
    }
}
