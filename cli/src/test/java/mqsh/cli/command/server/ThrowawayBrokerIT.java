package mqsh.cli.command.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import mqsh.cli.driver.net.BlockingCall;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code serve --broker} as a real process, in which only the launcher's jars are there. */
class ThrowawayBrokerIT {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"activemq", "artemis"})
    void itServesItsUserOnlyAndLeavesNoFile(String vendor, @TempDir Path folder) throws Exception {
        Process serve = Cli.in(home)
                .with("MQSH_SERVE_PASSWORD", "p@ss")
                .process(
                        "serve",
                        "--broker",
                        vendor,
                        "--jms-port=0",
                        "--stomp-port=0",
                        "--http-port=0",
                        "--user",
                        "ops",
                        "-o",
                        "json")
                .directory(folder.toFile())
                .redirectError(home.resolve("errors").toFile())
                .start();
        try {
            JsonNode urls = new ObjectMapper().createParser(serve.inputReader()).readValueAsTree();
            String url = urls.path(vendor).asText();
            String api = urls.path("http").asText();
            assertThat(url).matches(vendor + "://ops@127.0.0.1:\\d+");
            Cli mqsh = Cli.in(home).on(url.replace("ops@", "ops:p%40ss@"), api.replace("ops@", "ops:p%40ss@"));

            Cli.in(home).on(url.replace("ops@", "ops:wrong@"), api).run("wait").assertFailed(6);
            mqsh.ok("send", "orders", "1", "--create");
            mqsh.ok(
                    "-u",
                    urls.path("stomp").asText().replace("ops@", "ops:p%40ss@"),
                    "--api",
                    api.replace("ops@", "ops:p%40ss@"),
                    "send",
                    "/queue/orders",
                    "2");
            mqsh.ok("wait", "--queue", "orders", "--messages", "2");
            dropRequeues(mqsh, vendor, URI.create(url).getPort());
            managementAnswersNoPage(URI.create(api).getPort());
            Cli.in(home)
                    .run(
                            "serve",
                            "--broker",
                            vendor,
                            "--jms-port=" + URI.create(url).getPort(),
                            "--stomp-port=0",
                            "--http-port=0")
                    .assertFailed(
                            70,
                            "already in use",
                            "--jms-port " + URI.create(url).getPort());

            serve.toHandle().destroy();
            assertThat(serve.waitFor(60, TimeUnit.SECONDS)).isTrue();
            assertThat(serve.exitValue()).isZero();
            assertThat(home.resolve("errors")).hasContent("Ready. Ctrl-C stops it.");
            assertThat(folder).isEmptyDirectory();
        } finally {
            serve.destroyForcibly();
        }
    }

    private static void dropRequeues(Cli mqsh, String vendor, int port) throws Exception {
        String url = "tcp://127.0.0.1:" + port;
        ConnectionFactory factory = vendor.equals("artemis")
                ? new org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory(url)
                : new org.apache.activemq.ActiveMQConnectionFactory(url);
        Connection application = factory.createConnection("ops", "p@ss");
        try {
            CountDownLatch lost = new CountDownLatch(1);
            application.setExceptionListener(failure -> lost.countDown());
            application.start();
            Session session = application.createSession(Session.CLIENT_ACKNOWLEDGE);
            assertThat(session.createConsumer(session.createQueue("orders")).receive(60_000))
                    .isNotNull();

            mqsh.ok("fault", "drop");

            assertThat(lost.await(60, TimeUnit.SECONDS)).isTrue();
            assertThat(mqsh.ok("receive", "orders", "-n", "2", "-t", "60s").lines())
                    .containsExactlyInAnyOrder("1", "2");
            mqsh.run("fault", "nack").assertFailed(7, "only fault drop");
        } finally {
            BlockingCall.close(application, Duration.ZERO);
        }
    }

    private static void managementAnswersNoPage(int port) throws IOException {
        String login =
                "Authorization: Basic " + Base64.getEncoder().encodeToString("ops:p@ss".getBytes(UTF_8)) + "\r\n";
        String local = "Host: localhost\r\n";
        assertThat(get(port, "search/*:*", local + login)).contains("200 OK", "org.apache.activemq");
        assertThat(get(port, "search/*:*", local)).startsWith("HTTP/1.1 401");
        assertThat(get(port, "search/*:*", "Host: shop.example\r\n" + login)).startsWith("HTTP/1.1 403");
        assertThat(get(port, "search/*:*", local + login + "Origin: http://localhost:3000\r\n"))
                .startsWith("HTTP/1.1 403");
        assertThat(get(port, "search/*:*", local + login + "Sec-Fetch-Site: cross-site\r\n"))
                .startsWith("HTTP/1.1 403");
        assertThat(get(port, "read/java.lang:type=Runtime/InputArguments", local + login))
                .doesNotContain("-Dmqsh");
    }

    private static String get(int port, String path, String headers) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write(("GET /api/jolokia/" + path + " HTTP/1.0\r\n" + headers + "\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void anotherBrokerIsNeverDropped() {
        EmbeddedActiveMq activeMq = EmbeddedActiveMq.shared();
        Cli.in(home).on(activeMq.url(), activeMq.api()).run("fault", "drop").assertFailed(7);
        Cli.in(home).on(EmbeddedArtemis.shared().url()).run("fault", "drop").assertFailed(7);
    }

    @Test
    void optionsThatDoNotApplyAreRefused() {
        Cli mqsh = Cli.in(home);
        mqsh.run("serve", "--broker", "artemis", "--data", "kept", "--", "true").assertFailed(2, "--data");
        mqsh.run("serve", "--broker", "kafka", "--", "true").assertFailed(2, "kafka");
        mqsh.run("serve", "--jms-port", "0", "--", "true").assertFailed(2, "--broker");
        mqsh.run("serve", "--broker", "activemq", "--host", "0.0.0.0", "--", "true")
                .assertFailed(2, "--user");
    }

    /** No manifest names their jars, so not even a search of the whole class path opens one. */
    @Test
    void noOtherCommandOpensTheBrokersJars() throws Exception {
        Outcome open = Cli.in(home)
                .on(EmbeddedArtemis.shared().url())
                .bash("mqsh expect " + "opened" + UUID.randomUUID()
                        + " --create --none -t 1ms -- sh -c 'readlink /proc/$PPID/fd/*; true'")
                .assertOk();

        assertThat(open.err()).contains("lib/artemis-core-client").doesNotContain("/brokers/");
    }
}
