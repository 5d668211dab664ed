package mqsh.cli.driver.jms;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.admin.DurableSubscriptions;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.reading.JmsReading;
import mqsh.cli.driver.jms.reading.JmsRequesting;
import mqsh.cli.driver.jms.sending.JmsPublisher;
import mqsh.cli.driver.jms.vendor.Vendor;

/** A JMS provider. What it can do beyond sending and reading comes from its {@link Vendor}. */
final class JmsBroker implements Broker, Publishing, DurableSubscriptions {
    private final Vendor vendor;
    private final ConnectionPool pool;
    private final List<Object> capabilities = new ArrayList<>();

    JmsBroker(Vendor vendor, ConnectionPool pool) {
        this.vendor = vendor;
        this.pool = pool;
        capabilities.add(this);
        JmsReading reading = new JmsReading(this, vendor, pool);
        capabilities.add(reading);
        capabilities.add(new JmsRequesting(reading));
        capabilities.addAll(vendor.capabilities().apply(pool));
    }

    @Override
    public String name() {
        return vendor.name();
    }

    @Override
    public boolean can(Ability ability) {
        return true;
    }

    @Override
    public boolean examinesDestinations() {
        return vendor.destinations().canExamine();
    }

    @Override
    public Destination canonical(Destination destination) {
        return vendor.destinations().canonical(destination);
    }

    @Override
    public <T> Optional<T> capability(Class<T> type) {
        return capabilities.stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    /** Returns no product name, because JMS reports only the client's version. */
    @Override
    public String identify() {
        return pool.use(lease -> {
            lease.session();
            return "";
        });
    }

    @Override
    public Publisher publisher(PublishRequest request, Publisher.Listener listener) {
        return new JmsPublisher(vendor, pool, request, listener);
    }

    @Override
    public void unsubscribe(Id subscription) {
        pool.useAs(subscription.clientId(), lease -> {
            lease.session().unsubscribe(subscription.name());
            return true;
        });
    }

    @Override
    public void close() {
        pool.close();
    }
}
