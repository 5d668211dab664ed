package mqsh.cli.driver.jms.artemis;

import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.JmsDriver;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.Environment;

/** {@code artemis://} and {@code artemis+ssl://}. */
public final class ArtemisDriver extends JmsDriver {
    @Override
    protected Vendor vendor(Target target, Environment environment) {
        return new Artemis(target, environment);
    }
}
