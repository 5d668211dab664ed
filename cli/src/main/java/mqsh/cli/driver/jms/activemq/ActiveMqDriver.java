package mqsh.cli.driver.jms.activemq;

import java.util.List;
import mqsh.cli.driver.Alarms;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.activemq.ActiveMqDeaths;
import mqsh.cli.driver.activemq.Jolokia;
import mqsh.cli.driver.jms.Connector;
import mqsh.cli.driver.jms.JmsDriver;
import mqsh.cli.driver.jms.ThrowawayApi;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.Environment;

/** {@code activemq://} and {@code activemq+ssl://}, and ActiveMQ's own {@code tcp://}, {@code ssl://} and {@code failover:}. */
public final class ActiveMqDriver extends JmsDriver {
    @Override
    public Family family() {
        return Family.ACTIVEMQ;
    }

    @Override
    protected Vendor vendor(Target target, Environment environment) {
        Connector connector = new ActiveMqConnector(new OpenWire(target, environment));
        WebConsole console = new WebConsole(connector.url(), new Jolokia(connector.url(), target, environment));
        return new Vendor(
                connector,
                new ActiveMqDialect(),
                new ActiveMqDestinations(console),
                pool -> List.of(
                        new ActiveMqQueues(connector, pool, console),
                        new ActiveMqTopics(pool, console),
                        new ActiveMqTopicChanges(connector, pool, console),
                        new ActiveMqAdministration(connector, pool, console),
                        (Alarms) () -> pool.use(console::on).alarms(),
                        new ThrowawayApi(pool, lease -> WebConsole.infoOf(lease).getBrokerName(), target, environment),
                        new ActiveMqDeaths()));
    }
}
