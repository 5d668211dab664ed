package mqsh.cli.driver.jms;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.PoolSettings;
import mqsh.cli.driver.jms.vendor.Vendor;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.NoVhostsException;
import mqsh.cli.support.Environment;

/** The base of the driver for one JMS vendor's URL schemes. */
public abstract class JmsDriver implements Driver {
    /** The {@code pool.*} parameters have already been removed from the target's URL. */
    protected abstract Vendor vendor(Target target, Environment environment);

    /** Whether the user brings the client library. */
    protected boolean loadsJars() {
        return false;
    }

    @Override
    public final Broker open(Target target, Environment environment) {
        if (target.vhost() != null) {
            throw new NoVhostsException(target.url());
        }
        BrokerUrl url = target.url();
        Map<String, String> query = new LinkedHashMap<>(url.query());
        String path = url.path();
        int mark = path.lastIndexOf('?');
        if (mark > path.lastIndexOf(')')) { // failover:(...)?a=b and jms:FILE?a=b, which are not split by the parser.
            query.putAll(BrokerUrl.query(path.substring(mark + 1)));
            path = path.substring(0, mark);
        }
        PoolSettings settings = PoolSettings.takeFrom(query);
        Target plain =
                target.at(new BrokerUrl(url.scheme(), url.user(), url.password(), url.hosts(), path, query), null);
        Vendor vendor = vendor(plain, environment);
        return new JmsBroker(vendor, new ConnectionPool(vendor.connector(), settings, target.connectTimeout()));
    }

    @Override
    public final Set<DriverOption> options() {
        Set<DriverOption> options = new HashSet<>(Set.of(
                DriverOption.SELECTOR,
                DriverOption.DURABLE,
                DriverOption.CLIENT_ID,
                DriverOption.CREATE,
                DriverOption.SCHEDULED,
                DriverOption.DELAY,
                DriverOption.BODY_TYPE));
        if (loadsJars()) {
            options.add(DriverOption.JAR);
        }
        return options;
    }
}
