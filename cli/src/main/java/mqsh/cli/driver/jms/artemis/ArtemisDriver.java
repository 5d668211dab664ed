package mqsh.cli.driver.jms.artemis;

import java.util.List;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.admin.Alarms;
import mqsh.cli.driver.artemis.ArtemisDeaths;
import mqsh.cli.driver.jms.JmsDriver;
import mqsh.cli.driver.jms.ThrowawayApi;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.driver.jms.vendor.Vendor;
import mqsh.cli.support.Environment;

/** {@code artemis://} and {@code artemis+ssl://}. */
public final class ArtemisDriver extends JmsDriver {
    @Override
    public Family family() {
        return Family.ARTEMIS;
    }

    @Override
    protected Vendor vendor(Target target, Environment environment) {
        Connector connector = new ArtemisConnector(new ArtemisEndpoint(target, environment));
        return new Vendor(
                connector,
                new ArtemisDialect(),
                new ArtemisDestinations(),
                pool -> List.of(
                        new ArtemisQueues(connector, pool),
                        new ArtemisAddresses(connector, pool),
                        new ArtemisTopicChanges(pool, new ArtemisQueues(connector, pool)),
                        new ArtemisAdministration(pool),
                        (Alarms)
                                () -> pool.use(lease -> CoreManagement.of(lease).alarms()),
                        new ThrowawayApi(pool, lease -> CoreManagement.of(lease).name(), target, environment),
                        new ArtemisDeaths()));
    }
}
