package mqsh.cli.local;

import java.util.Set;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.amqp.AmqpDriver;
import mqsh.cli.support.Environment;

/** {@code local}, the user's own durable broker, which is started in the background when it is not running. */
public final class LocalDriver implements Driver {
    /** The options that the embedded broker understands, as {@code local} and as {@code mem:}. */
    static final Set<DriverOption> OPTIONS = Set.of(DriverOption.OFFSET, DriverOption.DELAY);

    @Override
    public Broker open(Target target, Environment environment) {
        LocalBroker local = new LocalBroker(environment);
        return AmqpDriver.embedded(
                "local",
                target,
                () -> {
                    LocalFolder.State state = local.ensureRunning();
                    return target.at(local.url(state, "amqp"), local.url(state, "http"));
                },
                environment);
    }

    @Override
    public Set<DriverOption> options() {
        return OPTIONS;
    }

    @Override
    public Family family() {
        return Family.EMBEDDED;
    }
}
