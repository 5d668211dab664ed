package mqsh.cli.command;

import java.util.Set;
import mqsh.cli.driver.DriverOption;

/** A command. It returns when done and throws {@link Failure} otherwise; it neither prints errors nor exits. */
public interface Action {
    void run(Invocation invocation);

    /** Whether it changes the broker, which consuming does. A read-only context refuses such a command. */
    boolean writes();

    /** Which {@link DriverOption}s it takes besides those for connecting. */
    default Set<DriverOption.Scope> scopes() {
        return Set.of();
    }

    /** Whether it may read standard input although no {@code -} on its line names that. */
    default boolean readsInput() {
        return false;
    }

    /** Whether it has {@code -o nagios} and {@code -o prometheus}. */
    default boolean reportsToMonitoring() {
        return false;
    }

    /** Leaves the broker as it was. */
    interface Reads extends Action {
        @Override
        default boolean writes() {
            return false;
        }
    }

    /** Sends, consumes, creates or deletes. */
    interface Writes extends Action {
        @Override
        default boolean writes() {
            return true;
        }
    }
}
