package mqsh.cli.command;

import java.util.Optional;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/** The brokers that the user has saved under names. */
public interface Contexts {
    /** What {@code context use} chose. A null name means the local broker. */
    record Choice(@Nullable String name) {}

    /** Throws a usage error if no context has that name. */
    Target named(String name, Environment environment);

    Optional<Target> selected(Environment environment);
}
