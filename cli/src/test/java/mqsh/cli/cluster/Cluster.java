package mqsh.cli.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import mqsh.testing.RabbitMq;

/** The three RabbitMQ nodes that scripts/test-cluster runs. */
final class Cluster {
    private final List<RabbitMq> nodes = new ArrayList<>();
    private final Set<RabbitMq> dead = new HashSet<>();

    Cluster() throws IOException {
        String root = System.getenv("MQSH_TEST_CLUSTER");
        assertThat(root)
                .withFailMessage("This test needs a cluster: run it with scripts/test-cluster")
                .isNotNull();
        for (int index = 0; index < 3; index++) {
            Path folder = Path.of(root, Integer.toString(index));
            nodes.add(new RabbitMq(
                    folder,
                    Integer.parseInt(Files.readString(folder.resolve("port")).strip())));
        }
        awaitWhole();
    }

    RabbitMq node(int index) {
        return nodes.get(index);
    }

    String url(String vhost) {
        return "amqp://guest:guest@" + hosts(RabbitMq::amqpPort) + "/" + vhost;
    }

    String api() {
        return "http://" + hosts(RabbitMq::httpPort);
    }

    /** As a power cut would, but that the ports then refuse connections. */
    void kill(int index) throws Exception {
        RabbitMq node = node(index);
        dead.add(node);
        signal(node, "USR1");
        await().pollInterval(Duration.ofMillis(10)).until(() -> !answers(node));
    }

    void revive() throws Exception {
        for (RabbitMq node : dead) {
            signal(node, "USR2");
        }
        dead.clear();
        awaitWhole();
    }

    private void awaitWhole() {
        await().atMost(Duration.ofMinutes(3)).ignoreExceptions().untilAsserted(() -> {
            for (RabbitMq node : nodes) {
                node.api().call("GET", "health/checks/port-listener/" + node.amqpPort(), null);
                assertThat(node.api().call("GET", "nodes", null))
                        .filteredOn(row -> row.path("running").asBoolean())
                        .hasSize(nodes.size());
            }
        });
    }

    private static boolean answers(RabbitMq node) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), node.amqpPort())) {
            return socket.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }

    private String hosts(ToIntFunction<RabbitMq> port) {
        return nodes.stream().map(node -> "127.0.0.1:" + port.applyAsInt(node)).collect(joining(","));
    }

    private static void signal(RabbitMq node, String name) throws Exception {
        String pid = Files.readString(node.folder().resolve("pid")).strip();
        assertThat(new ProcessBuilder("sh", "-c", "kill -s $0 $1", name, pid)
                        .start()
                        .waitFor())
                .isZero();
    }
}
