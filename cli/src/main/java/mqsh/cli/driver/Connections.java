package mqsh.cli.driver;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import mqsh.cli.support.Environment;

/** The brokers that one process has open, so that the commands of a shell or script share their connections. */
public final class Connections implements AutoCloseable {
    private final Function<String, Driver> drivers;
    private final Map<Target, Broker> open = new HashMap<>();

    /** @param drivers finds the driver for a URL's scheme */
    public Connections(Function<String, Driver> drivers) {
        this.drivers = drivers;
    }

    public Driver driver(Target target) {
        return drivers.apply(target.url().scheme());
    }

    public synchronized Broker broker(Target target, Environment environment) {
        return open.computeIfAbsent(target, unused -> driver(target).open(target, environment));
    }

    @Override
    public synchronized void close() {
        open.values().forEach(Broker::close);
        open.clear();
    }
}
