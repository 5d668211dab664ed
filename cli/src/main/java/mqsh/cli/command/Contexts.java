package mqsh.cli.command;

import java.util.Optional;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;

/** The brokers that the user has saved under names. */
public interface Contexts {
    /** Exit 2 if there is none of that name. */
    Target named(String name, Environment environment);

    Optional<Target> selected(Environment environment);
}
