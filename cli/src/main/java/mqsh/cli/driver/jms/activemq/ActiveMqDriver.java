package mqsh.cli.driver.jms.activemq;

import java.util.List;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.activemq.ActiveMqDeaths;
import mqsh.cli.driver.activemq.Jolokia;
import mqsh.cli.driver.admin.Alarms;
import mqsh.cli.driver.jms.JmsDriver;
import mqsh.cli.driver.jms.ThrowawayApi;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.driver.jms.vendor.Vendor;
import mqsh.cli.support.Environment;

/** {@code activemq://} and {@code activemq+ssl://}, and ActiveMQ's own {@code tcp://}, {@code ssl://} and {@code failover:}. */
public final class ActiveMqDriver extends JmsDriver {
    @Override
    public Family family() {
        return Family.ACTIVEMQ;
    }

    @Override
    protected Vendor vendor(Target target, Environment environment) {
        Connector connector = new ActiveMqConnector(new OpenWireUrl(target, environment));
        JolokiaAccess jolokia = new JolokiaAccess(connector.url(), new Jolokia(connector.url(), target, environment));
        return new Vendor(
                connector,
                new ActiveMqDialect(),
                new ActiveMqDestinations(jolokia),
                pool -> List.of(
                        new ActiveMqQueues(connector, pool, jolokia),
                        new ActiveMqTopics(pool, jolokia),
                        new ActiveMqTopicChanges(connector, pool, jolokia),
                        new ActiveMqAdministration(connector, pool, jolokia),
                        (Alarms) () -> pool.use(jolokia::beans).alarms(),
                        new ThrowawayApi(
                                pool, lease -> JolokiaAccess.infoOf(lease).getBrokerName(), target, environment),
                        new ActiveMqDeaths()));
    }
}
