package mqsh.cli.command;

import java.util.Optional;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Failure;

/** The brokers that the user has saved under names. */
public interface Contexts {
    Contexts NONE = new Contexts() {
        @Override
        public Target named(String name, Environment environment) {
            throw Failure.usage("no context '" + name + "'. Name the broker with --url");
        }

        @Override
        public Optional<Target> selected(Environment environment) {
            return Optional.empty();
        }
    };

    /** Exit 2 if there is none of that name. */
    Target named(String name, Environment environment);

    Optional<Target> selected(Environment environment);
}
