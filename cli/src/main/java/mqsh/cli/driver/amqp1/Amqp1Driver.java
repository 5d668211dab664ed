package mqsh.cli.driver.amqp1;

import java.util.Set;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;

/** {@code amqp1://} and {@code amqp1s://}. */
public final class Amqp1Driver implements Driver {
    @Override
    public Family family() {
        return Family.AMQP1;
    }

    @Override
    public Broker open(Target target, Environment environment) {
        return new Amqp1Broker(Amqp1Endpoint.of(target, environment));
    }

    @Override
    public Set<DriverOption> options() {
        return Set.of(
                DriverOption.HTTP_HEADER,
                DriverOption.OFFSET,
                DriverOption.DELAY,
                DriverOption.SELECTOR,
                DriverOption.DURABLE,
                DriverOption.CLIENT_ID,
                DriverOption.LOSSY);
    }
}
