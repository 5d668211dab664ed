package mqsh.cli.contract;

import java.nio.file.Path;
import mqsh.cli.testing.Cli;
import mqsh.server.EmbeddedBroker;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerContractTest implements AmqpContract {
    private static EmbeddedBroker broker;

    @TempDir
    Path home;

    @BeforeAll
    static void start() {
        broker = EmbeddedBroker.start();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.amqpUrl(), broker.apiUrl());
    }
}
