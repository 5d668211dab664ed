package mqsh.cli.driver.mqtt;

import java.util.Set;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;

/** {@code mqtt://} and {@code mqtts://}. */
public final class MqttDriver implements Driver {
    @Override
    public Family family() {
        return Family.MQTT;
    }

    @Override
    public Broker open(Target target, Environment environment) {
        return new MqttBroker(new MqttEndpoint(target, environment), environment);
    }

    @Override
    public Set<DriverOption> options() {
        return Set.of(DriverOption.DURABLE, DriverOption.CLIENT_ID, DriverOption.RETAIN);
    }
}
