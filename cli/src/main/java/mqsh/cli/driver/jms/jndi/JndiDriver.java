package mqsh.cli.driver.jms.jndi;

import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.JmsDriver;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.Environment;

/** {@code jms:}. */
public final class JndiDriver extends JmsDriver {
    @Override
    protected Vendor vendor(Target target, Environment environment) {
        return new Jndi(target, environment);
    }

    @Override
    protected boolean loadsJars() {
        return true;
    }
}
