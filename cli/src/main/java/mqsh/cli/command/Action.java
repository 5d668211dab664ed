package mqsh.cli.command;

import java.util.Set;
import mqsh.cli.driver.DriverOption;

/** A command. It returns when done and throws {@link Failure} otherwise. It neither prints errors nor exits. */
public interface Action {
    void run(Invocation invocation);

    /** Whether the command changes the broker, as consuming does. A read-only context refuses such a command. */
    boolean writes();

    /** Which {@link DriverOption}s it takes besides those for connecting. */
    default Set<DriverOption.Scope> scopes() {
        return Set.of();
    }

    /** Whether the command may read standard input even when no argument is {@code -}. */
    default boolean readsInput() {
        return false;
    }

    /** Whether it has {@code -o nagios} and {@code -o prometheus}. */
    default boolean reportsToMonitoring() {
        return false;
    }

    /** A command that changes nothing on the broker. */
    interface Reads extends Action {
        @Override
        default boolean writes() {
            return false;
        }
    }

    /** A command that sends, consumes, creates or deletes. */
    interface Writes extends Action {
        @Override
        default boolean writes() {
            return true;
        }
    }
}
