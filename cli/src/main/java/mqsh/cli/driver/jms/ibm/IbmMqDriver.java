package mqsh.cli.driver.jms.ibm;

import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.JmsDriver;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.Environment;

/** {@code ibmmq://}. */
public final class IbmMqDriver extends JmsDriver {
    @Override
    protected Vendor vendor(Target target, Environment environment) {
        return new IbmMq(target, environment);
    }

    @Override
    protected boolean loadsJars() {
        return true;
    }
}
