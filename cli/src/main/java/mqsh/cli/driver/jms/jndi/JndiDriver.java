package mqsh.cli.driver.jms.jndi;

import java.util.List;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.JmsDriver;
import mqsh.cli.driver.jms.vendor.Vendor;
import mqsh.cli.support.Environment;

/** {@code jms:}. */
public final class JndiDriver extends JmsDriver {
    @Override
    public Family family() {
        return Family.JNDI;
    }

    @Override
    protected Vendor vendor(Target target, Environment environment) {
        JndiProvider provider = new JndiProvider(target, environment);
        return new Vendor(provider, provider, provider, pool -> List.of());
    }

    @Override
    protected boolean loadsJars() {
        return true;
    }
}
