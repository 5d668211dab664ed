package mqsh.cli.resident;

import java.io.IOException;

/** The command must run in a JVM of its own. The launcher starts one after this or any other failure to prepare. */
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
