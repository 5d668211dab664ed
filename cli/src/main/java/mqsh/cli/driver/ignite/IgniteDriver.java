package mqsh.cli.driver.ignite;

import java.util.Set;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;
import mqsh.cli.support.JarFiles;

/** {@code ignite://}. */
public final class IgniteDriver implements Driver {
    @Override
    public Broker open(Target target, Environment environment) {
        return new IgniteBroker(new ClientNode(
                target,
                new AllowedClasses(
                        new UserClasses(JarFiles.given(target.options().all(DriverOption.JAR), environment)))));
    }

    @Override
    public Set<DriverOption> options() {
        return Set.of(
                DriverOption.BODY_TYPE,
                DriverOption.JAR,
                DriverOption.UNORDERED,
                DriverOption.ORDER_TIMEOUT,
                DriverOption.NODES,
                DriverOption.LISTENING_NODES,
                DriverOption.REMOTE,
                DriverOption.TOPIC_ENUM,
                DriverOption.LISTENING_TOPIC_ENUM,
                DriverOption.PAYLOAD_CLASS);
    }

    @Override
    public Family family() {
        return Family.IGNITE;
    }
}
