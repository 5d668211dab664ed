package mqsh.cli.driver.jms.activemq;

import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.JmsDriver;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.Environment;

/** {@code activemq://} and {@code activemq+ssl://}, and ActiveMQ's own {@code tcp://}, {@code ssl://} and {@code failover:}. */
public final class ActiveMqDriver extends JmsDriver {
    @Override
    protected Vendor vendor(Target target, Environment environment) {
        return new ActiveMq(target, environment);
    }
}
