package mqsh.cli.command;

import java.util.Optional;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/** The brokers that the user has saved under names. */
public interface Contexts {
    /** What {@code context use} chose: no name stands for the local broker. */
    record Choice(@Nullable String name) {}

    /** Exit 2 if there is none of that name. */
    Target named(String name, Environment environment);

    Optional<Target> selected(Environment environment);
}
