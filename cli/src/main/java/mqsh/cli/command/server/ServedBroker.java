package mqsh.cli.command.server;

import java.util.Map;
import mqsh.cli.support.Environment;

/** A broker that {@code serve} has started. */
interface ServedBroker extends AutoCloseable {
    /** By their schemes, in the order of printing, and without passwords. */
    Map<String, String> urls();

    /** The environment in which a command finds this broker. */
    Environment shownIn(Environment environment);

    @Override
    void close();
}
