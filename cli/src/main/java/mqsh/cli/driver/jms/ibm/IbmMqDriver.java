package mqsh.cli.driver.jms.ibm;

import java.util.List;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.JmsDriver;
import mqsh.cli.driver.jms.vendor.Vendor;
import mqsh.cli.support.Environment;

/** {@code ibmmq://}. */
public final class IbmMqDriver extends JmsDriver {
    @Override
    public Family family() {
        return Family.IBM_MQ;
    }

    @Override
    protected Vendor vendor(Target target, Environment environment) {
        IbmConnector connector = new IbmConnector(target, environment);
        IbmDestinations destinations = new IbmDestinations();
        return new Vendor(connector, destinations, destinations, pool -> List.of(new IbmQueues(connector, pool)));
    }

    @Override
    protected boolean loadsJars() {
        return true;
    }
}
