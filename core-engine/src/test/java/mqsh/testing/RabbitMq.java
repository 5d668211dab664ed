package mqsh.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A private RabbitMQ node that scripts/rabbitmq runs. Asking for it when there is none fails the test. */
public record RabbitMq(Path folder, int amqpPort) {
    private static final String CURRENT = "4.3";
    private static final Map<String, RabbitMq> NODES = new HashMap<>();

    /** The series that everything is tested against. */
    public static RabbitMq node() {
        return node(CURRENT);
    }

    /** 4.3, 4.0 or 3.10. */
    public static synchronized RabbitMq node(String series) {
        return NODES.computeIfAbsent(series, RabbitMq::awaitNode);
    }

    private static RabbitMq awaitNode(String series) {
        String folder =
                System.getenv("MQSH_TEST_RABBITMQ" + (series.equals(CURRENT) ? "" : "_" + series.replace('.', '_')));
        assertThat(folder)
                .withFailMessage("This test needs RabbitMQ %s: run it with scripts/test", series)
                .isNotNull();
        RabbitMq node = await("RabbitMQ in " + folder)
                .atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .ignoreExceptions()
                .until(() -> listeningIn(Path.of(folder)), found -> true);
        assertThat(node.api()
                        .call("GET", "overview", null)
                        .path("rabbitmq_version")
                        .asText())
                .startsWith(series + ".");
        return node;
    }

    private static RabbitMq listeningIn(Path folder) throws IOException {
        String port = Files.readString(folder.resolve("port")).strip();
        RabbitMq found = new RabbitMq(folder, Integer.parseInt(port));
        found.api().call("GET", "health/checks/port-listener/" + port, null);
        return found;
    }

    public int httpPort() {
        return amqpPort + 1;
    }

    public int stompPort() {
        return amqpPort + 2;
    }

    public int webStompPort() {
        return amqpPort + 3;
    }

    public int amqpsPort() {
        return amqpPort + 6;
    }

    public int httpsPort() {
        return amqpPort + 7;
    }

    public int stompTlsPort() {
        return amqpPort + 8;
    }

    public int mqttPort() {
        return amqpPort + 9;
    }

    public String amqpUrl(String vhost) {
        return "amqp://guest:guest@127.0.0.1:" + amqpPort + "/" + ApiClient.segment(vhost);
    }

    public ApiClient api() {
        return new ApiClient("http://127.0.0.1:" + httpPort(), "guest", "guest");
    }

    /** One of the certificates and keys that scripts/rabbitmq lists. */
    public Path tls(String file) {
        return folder.resolve("tls").resolve(file);
    }

    /** Runs rabbitmqctl against the node, and returns what it printed. */
    public String ctl(String... arguments) throws InterruptedException {
        List<String> command = new ArrayList<>(List.of(folder.resolve("ctl").toString()));
        command.addAll(List.of(arguments));
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
