package mqsh.cli.driver.stomp;

import java.util.Set;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;

/** {@code stomp://}, {@code stomp+ssl://}, {@code ws://} and {@code wss://}. */
public final class StompDriver implements Driver {
    @Override
    public Family family() {
        return Family.STOMP;
    }

    @Override
    public Broker open(Target target, Environment environment) {
        return new StompBroker(new StompEndpoint(target, environment));
    }

    @Override
    public Set<DriverOption> options() {
        return Set.of(
                DriverOption.SELECTOR,
                DriverOption.LOSSY,
                DriverOption.BODY_TYPE,
                DriverOption.CONNECT_HEADER,
                DriverOption.HTTP_HEADER,
                DriverOption.SUBSCRIBE_HEADER);
    }
}
