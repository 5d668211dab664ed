package mqsh.cli.command.topology;

import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.ManagementApi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class EmbeddedTopologyTest extends LiveTopologyContract {
    private static EmbeddedBroker broker;

    @BeforeAll
    static void start() {
        broker = EmbeddedBroker.start();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Override
    ManagementApi api() {
        return new ManagementApi("http://127.0.0.1:" + broker.port(Protocol.HTTP), "guest", "guest");
    }

    @Override
    String amqpUrl(String vhost) {
        return broker.amqpUrl(vhost);
    }
}
