package mqsh.cli.resident;

import java.io.IOException;

/** The command must run in a JVM of its own. Like any other failure to prepare it, this sends the launcher there. */
final class Declined extends IOException {
    private static final long serialVersionUID = 1;

    Declined(String reason) {
        super(reason);
    }

    static void unless(boolean condition, String reason) throws Declined {
        if (!condition) {
            throw new Declined(reason);
        }
    }
}
