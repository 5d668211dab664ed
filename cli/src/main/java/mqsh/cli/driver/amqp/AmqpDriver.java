package mqsh.cli.driver.amqp;

import static java.util.Objects.requireNonNullElse;

import java.util.Set;
import java.util.function.Supplier;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;

/** {@code amqp://} and {@code amqps://}. */
public final class AmqpDriver implements Driver {
    @Override
    public Broker open(Target target, Environment environment) {
        AmqpEndpoint endpoint = AmqpEndpoint.of(target, environment);
        return new AmqpBroker(endpoint.name(), () -> endpoint);
    }

    /**
     * A broker that mqsh runs itself.
     *
     * @param locate starts it if need be and says where it is; asked before each new connection
     */
    public static Broker embedded(String url, Target target, Supplier<Target> locate, Environment environment) {
        String vhost = requireNonNullElse(target.vhost(), "/");
        String name = vhost.equals("/") ? url : url + " (virtual host '" + vhost + "')";
        return new AmqpBroker(name, () -> AmqpEndpoint.of(locate.get(), environment));
    }

    @Override
    public Set<DriverOption> options() {
        return Set.of(DriverOption.HTTP_HEADER, DriverOption.OFFSET, DriverOption.DELAY, DriverOption.LOSSY);
    }

    @Override
    public Family family() {
        return Family.RABBITMQ;
    }
}
