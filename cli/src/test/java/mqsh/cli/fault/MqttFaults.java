package mqsh.cli.fault;

import java.nio.file.Path;
import java.util.List;
import mqsh.cli.mqtt.MqttServer;
import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Faults on a lasting session of MQTT. */
abstract class MqttFaults extends FaultContract {
    private MqttServer server;
    private Path home;

    abstract MqttServer start() throws Exception;

    @BeforeAll
    void connect(@TempDir Path folder) throws Exception {
        home = folder;
        server = start();
    }

    @AfterAll
    void disconnect() {
        server.close();
    }

    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home).on(server.url(port));
    }

    @Override
    protected int port() {
        return server.port;
    }

    @Override
    protected String queueOf(List<String> bodies) {
        return server.queueOf(bodies);
    }

    @Override
    protected List<String> source(String queue) {
        return MqttServer.source(queue);
    }

    @Override
    protected String newDestination() {
        return server.queueOf(List.of());
    }

    @Override
    protected String refusingDestination() throws Exception {
        return server.refusingTopic();
    }

    @Override
    protected List<String> consumeAll(String queue) {
        return server.consumeAll(queue);
    }

    @Override
    protected void awaitReturn(String queue) {
        server.awaitReturn(queue);
    }

    @Override
    protected List<String> moveOptions() {
        return List.of("--force");
    }

    @Override
    protected int deliveryLimit() {
        return 0;
    }

    @Override
    protected boolean browses() {
        return false;
    }

    @Override
    protected boolean filters() {
        return false;
    }

    @Override
    protected boolean knowsDeadLetters() {
        return false;
    }
}
