package mqsh.cli.driver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import mqsh.cli.support.Environment;

/** The brokers that one process has open, so that the commands of a shell or script share their connections. */
public final class Connections implements AutoCloseable {
    private final Function<String, Driver> drivers;
    private final Map<String, Driver> loaded = new HashMap<>();
    private final List<Open> open = new ArrayList<>();

    /** These are kept in a list, because a record's first {@code hashCode} takes longer than connecting does. */
    private record Open(Target target, Broker broker) {}

    /** @param drivers finds the driver for a URL's scheme */
    public Connections(Function<String, Driver> drivers) {
        this.drivers = drivers;
    }

    public synchronized Driver driver(Target target) {
        return loaded.computeIfAbsent(target.url().scheme(), drivers);
    }

    @SuppressWarnings("ReferenceEquality") // A short cut past the record's equals, which is slow to load.
    public synchronized Broker broker(Target target, Environment environment) {
        for (Open known : open) {
            if (known.target() == target || known.target().equals(target)) {
                return known.broker();
            }
        }
        Broker broker = driver(target).open(target, environment);
        open.add(new Open(target, broker));
        return broker;
    }

    @Override
    public synchronized void close() {
        open.forEach(known -> known.broker().close());
        open.clear();
        loaded.values().forEach(Driver::close);
        loaded.clear();
    }
}
