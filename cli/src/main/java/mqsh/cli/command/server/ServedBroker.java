package mqsh.cli.command.server;

import java.util.Map;
import mqsh.cli.support.Environment;

/** A broker that {@code serve} has started. */
interface ServedBroker extends AutoCloseable {
    /** The URLs by scheme, in the order in which they are printed, and without passwords. */
    Map<String, String> urls();

    /** What the user is told when the broker listens. */
    default String readyNotice() {
        return "Ready. Ctrl-C stops it.";
    }

    /** The environment in which a command finds this broker. */
    Environment addVariablesTo(Environment environment);

    @Override
    void close();
}
