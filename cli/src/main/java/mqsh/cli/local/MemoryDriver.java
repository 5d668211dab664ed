package mqsh.cli.local;

import java.util.Set;
import java.util.UUID;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.amqp.AmqpDriver;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import mqsh.server.EmbeddedBroker;
import org.jspecify.annotations.Nullable;

/** {@code mem:}, one broker inside this process for as long as its connections are kept. */
public final class MemoryDriver implements Driver {
    private @Nullable EmbeddedBroker broker;

    @Override
    public Broker open(Target target, Environment environment) {
        if (!target.url().path().isEmpty() || !target.url().hosts().isEmpty()) {
            throw new UsageException("nothing follows mem: in the URL. Choose a virtual host with --vhost");
        }
        return AmqpDriver.embedded(
                "mem:",
                target,
                () -> target.at(
                        BrokerUrl.parse(started().amqpUrl()),
                        BrokerUrl.parse(started().apiUrl())),
                environment);
    }

    /** It listens on loopback, so the random password keeps the machine's other users out. */
    private synchronized EmbeddedBroker started() {
        if (broker == null) {
            broker = BrokerBuilders.create()
                    .user(LocalFolder.USER, UUID.randomUUID().toString())
                    .start();
        }
        return broker;
    }

    @Override
    public synchronized void close() {
        if (broker != null) {
            broker.close();
        }
    }

    @Override
    public Set<DriverOption> options() {
        return LocalDriver.OPTIONS;
    }

    @Override
    public Family family() {
        return Family.EMBEDDED;
    }
}
