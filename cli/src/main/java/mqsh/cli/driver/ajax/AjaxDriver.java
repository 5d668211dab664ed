package mqsh.cli.driver.ajax;

import java.util.Set;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;

/** {@code ajax+http(s)://} and {@code rest+http(s)://}. */
public final class AjaxDriver implements Driver {
    @Override
    public Family family() {
        return Family.AJAX;
    }

    @Override
    public Broker open(Target target, Environment environment) {
        return new ServletBroker(target, environment);
    }

    @Override
    public Set<DriverOption> options() {
        return Set.of(DriverOption.SELECTOR, DriverOption.HTTP_HEADER, DriverOption.AT_MOST_ONCE, DriverOption.LOSSY);
    }
}
