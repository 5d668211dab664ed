package mqsh.cli.driver.amqp1;

import java.io.IOException;
import java.nio.file.Path;
import mqsh.amqp1.Addresses;
import mqsh.cli.testing.Cli;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.RawAmqp1;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class Amqp1OnEmbeddedTest implements Amqp1Contract {
    @AutoClose
    private final EmbeddedBroker broker = EmbeddedBroker.start();

    private Path home;

    @BeforeAll
    void keepHome(@TempDir Path folder) {
        home = folder;
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.amqpUrl().replace("amqp:", "amqp1:"), broker.apiUrl());
    }

    @Override
    public RawAmqp1 rawClient() throws IOException {
        return RawAmqp1.open(broker.port(Protocol.AMQP), "/");
    }

    @Override
    public String addressOf(String queue) {
        return Addresses.ofQueue(queue);
    }
}
