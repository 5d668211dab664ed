package mqsh.cli.driver.ignite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import mqsh.cli.contract.TopicContract;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.IgniteCluster;
import mqsh.cli.testing.Outcome;
import org.apache.ignite.Ignite;
import org.apache.ignite.Ignition;
import org.apache.ignite.ShutdownPolicy;
import org.apache.ignite.internal.IgniteEx;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each command joins the cluster, which takes a second or two, so most cases run several in one script. */
class IgniteTest implements TopicContract {
    private static final IgniteCluster CLUSTER = IgniteCluster.shared();

    @TempDir
    Path home;

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(CLUSTER.url());
    }

    private static List<Object> heardBy(Ignite node, String topic) {
        List<Object> heard = Collections.synchronizedList(new ArrayList<>());
        node.message().localListen(topic, (sender, payload) -> heard.add(payload));
        return heard;
    }

    @Test
    void aRangeOfPortsIsSearched() throws Exception {
        int port = BrokerUrl.parse(CLUSTER.url()).host().port();
        try (Socket notListening = new Socket()) {
            // The range is the server's port, and a neighbour if this test can hold one.
            int neighbour = binds(notListening, port - 1) ? port - 1 : binds(notListening, port + 1) ? port + 1 : port;
            String url = CLUSTER.url()
                    .replaceFirst(
                            "//[^?]*", "//127.0.0.1:" + Math.min(port, neighbour) + ".." + Math.max(port, neighbour));

            assertThat(mqsh().on(url).withInput("doctor\nnodes").ok("run", "-").out())
                    .contains(port + " is open", "server");
        }
    }

    private static boolean binds(Socket socket, int port) throws IOException {
        try {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (BindException taken) {
            return false;
        }
    }

    @Test
    void sendIsOrderedAndReachesTheChosenGroup() {
        String topic = newName();
        List<Object> first = heardBy(CLUSTER.server(0), topic);
        List<Object> second = heardBy(CLUSTER.server(1), topic);
        Outcome outcome = mqsh().withInput("""
                send topic://T id --nodes %s -o json
                send topic://T attribute --nodes role=worker1
                send topic://T {{seq}} --template -n 3000 --nodes servers
                """.replace("//T", "//" + topic)
                        .formatted(CLUSTER.server(0).cluster().localNode().id()))
                .ok("run", "-");
        assertThat(outcome.json().path("confirmed").asBoolean(true)).isFalse();
        await().atMost(Cli.PATIENCE).until(() -> first.size() + second.size() == 6002);
        assertThat(first).startsWith("id").endsWith(numbers(1, 3000).toArray());
        assertThat(second).startsWith("attribute").endsWith(numbers(1, 3000).toArray());
    }

    @Test
    void bytesGoAsAnArrayAndOrderCanBeGivenUp() {
        String topic = newName();
        List<Object> heard = heardBy(CLUSTER.server(0), topic);
        mqsh().withInput(new byte[] {0, -1}).ok("send", "topic://" + topic, "--unordered", "--nodes", "remotes");
        await().atMost(Cli.PATIENCE).until(() -> !heard.isEmpty());
        assertThat(heard).containsExactly((Object) new byte[] {0, -1});
    }

    @Test
    void aRemoteSubscriberHearsLaterNodesShowsTheSenderAndCleansUp() {
        String topic = newName();
        Ignite sender = CLUSTER.server(0);
        int routines = remoteListeners(sender);
        try (Cli.Running subscriber = mqsh().start("subscribe", "topic://" + topic, "--remote", "-n", "2", "-o", "json")
                        .awaitListening();
                Ignite later = CLUSTER.startServer("late")) {
            assertThat(remoteListeners(sender)).isGreaterThan(routines);
            sender.message(sender.cluster().forNode(CLUSTER.server(1).cluster().localNode()))
                    .send(topic, Map.of("n", 1).toString());
            subscriber.awaitOut("n=1");
            sender.message(sender.cluster()
                            .forNodeId(later.cluster().localNode().id()))
                    .send(topic, (Object) new ArrayList<>(List.of(1, 2)));
            List<JsonNode> heard = subscriber.finish().assertOk().jsonLines();
            assertThat(heard)
                    .extracting(
                            message -> message.at("/headers/x-ignite-sender").asText())
                    .containsOnly(sender.cluster().localNode().id().toString());
            assertThat(heard.get(1).at("/headers/x-ignite-receiver").asText())
                    .isEqualTo(later.cluster().localNode().id().toString());
            assertThat(heard.get(1).path("body").asText()).isEqualTo("[1,2]");
        }
        await().atMost(Cli.PATIENCE).until(() -> remoteListeners(sender) == routines);
    }

    private static int remoteListeners(Ignite node) {
        return ((IgniteEx) node)
                .context()
                .systemView()
                .view("continuous.queries")
                .size();
    }

    @Test
    void nodesListsTheCluster() {
        assertThat(mqsh().ok("nodes", "--nodes", "servers", "-o", "json").json())
                .extracting(row -> row.path("id").asText())
                .containsExactlyElementsOf(IntStream.range(0, 2)
                        .mapToObj(n ->
                                CLUSTER.server(n).cluster().localNode().id().toString())
                        .toList());
    }

    @Test
    void aLocalPortIsUsedOrRefused() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            mqsh().on(CLUSTER.url() + "&localPort=" + taken.getLocalPort())
                    .run("nodes")
                    .assertFailed(2, taken.getLocalPort() + ", which is in use");
        }
        mqsh().on(CLUSTER.url() + "&localPort=80").run("nodes").assertFailed(2, "from 1024");
    }

    @Test
    void aRandomNodeIsOneServer() {
        assertThat(mqsh().ok("nodes", "--nodes", "random", "-o", "json").json())
                .extracting(row -> row.path("type").asText())
                .containsExactly("server");
    }

    @Test
    void ourNodePublishesNoEnvironment() {
        try (Cli.Running subscriber = mqsh().start("subscribe", "topic://quiet").awaitListening()) {
            assertThat(CLUSTER.server(0).cluster().forClients().nodes())
                    .isNotEmpty()
                    .allSatisfy(node -> {
                        assertThat(node.attributes()).doesNotContainKey("PATH");
                        assertThat(node.addresses()).containsExactly("127.0.0.1");
                    });
        }
    }

    @Test
    void aPeerClassLoadingMismatchSaysWhatToWrite() {
        mqsh().on(CLUSTER.url().replace("=true", "=false"))
                .run("nodes")
                .assertFailed(6, "peer class loading on", "peerClassLoading=true");
    }

    @Test
    void noServerIsExitFive() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            mqsh().on("ignite://127.0.0.1:" + silent.getLocalPort())
                    .run("nodes", "--connect-timeout", "300ms")
                    .assertFailed(5, "no server node answered");
        }
    }

    @Test
    void whatIgniteLacksIsRefusedWithoutJoining() {
        mqsh().run("send", "orders", "x").assertFailed(7, "topic://orders");
        mqsh().run("send", "topic://t", "x", "-H", "a=b").assertFailed(7, "cannot carry the headers");
        mqsh().run("send", "topic://t", "x", "--nodes", "some").assertFailed(2, "--nodes takes");
        mqsh().on(CLUSTER.url().replace("=true", "=false"))
                .run("subscribe", "topic://t", "--remote")
                .assertFailed(7, "peer class loading");
    }

    @Test
    void aReaderNoticesThatTheClusterHasGone() {
        try (Ignite server = Ignition.start(IgniteCluster.alone("leaving"));
                Cli.Running reader = mqsh().on(IgniteCluster.url(server))
                        .start("subscribe", "topic://t")
                        .awaitListening()) {
            Ignition.stop(server.name(), true);

            reader.awaitErr("lost the connection");
        }
    }

    @Test
    void aClusterWithOtherSettingsIsARefusal() {
        try (Ignite server =
                Ignition.start(IgniteCluster.alone("graceful").setShutdownPolicy(ShutdownPolicy.GRACEFUL))) {
            mqsh().on(IgniteCluster.url(server)).run("nodes").assertFailed(6, "shutdo");
        }
    }

    @Test
    void remoteListenersEndWithANodeThatCouldNotRemoveThem() {
        Ignite server = CLUSTER.server(0);
        int routines = remoteListeners(server);
        try (Cli.Running subscriber =
                mqsh().start("subscribe", "topic://" + newName(), "--remote").awaitListening()) {
            Ignition.allGrids().stream()
                    .filter(node -> node.name().startsWith("mqsh-"))
                    .forEach(node -> Ignition.stop(node.name(), true));
            subscriber.awaitErr("lost the connection");
        }

        await().atMost(Cli.PATIENCE).until(() -> remoteListeners(server) == routines);
    }
}
