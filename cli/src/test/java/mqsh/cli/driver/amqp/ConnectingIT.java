package mqsh.cli.driver.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClosedPort;
import mqsh.cli.testing.OnRabbitMq;
import org.junit.jupiter.api.Test;

/** URLs, TLS and the management API's paging, on the real RabbitMQ. */
class ConnectingIT extends OnRabbitMq {
    private Cli overTls(String host, String query) {
        return mqsh().on(
                        "amqps://" + host + ":" + rabbit.amqpsPort() + "/" + vhost + query,
                        "https://localhost:" + rabbit.httpsPort());
    }

    private String file(String name) {
        return rabbit.tls(name).toString();
    }

    @Test
    void tlsWorksForTheBrokerAndTheApi() {
        String queue = newQueue();

        overTls("localhost", "").ok("send", queue, "secret", "--ca-file", file("ca.pem"));

        assertThat(overTls("localhost", "?cacertfile=" + file("ca.pem"))
                        .ok("peek", queue)
                        .lines())
                .containsExactly("secret");
    }

    @Test
    void theCertificateAndTheHostNameAreVerified() {
        overTls("localhost", "").run("send", "q", "x").assertFailed(5, "not trusted", "--ca-file");
        overTls("127.0.0.1", "")
                .run("send", "q", "x", "--ca-file", file("ca.pem"))
                .assertFailed(5, "host name");
    }

    @Test
    void aClientCertificateLogsIn() {
        Cli external = overTls("nobody:wrong@localhost", "?auth_mechanism=external");

        external.ok(
                "send",
                newQueue(),
                "x",
                "--ca-file",
                file("ca.pem"),
                "--cert-file",
                file("client.pem"),
                "--key-file",
                file("client.key"));
        external.run("send", "q", "x", "--ca-file", file("ca.pem"))
                .assertFailed(6, "refused the login by client certificate");
        external.run("send", "q", "x", "--cert-file", file("client.pem"), "--key-file", file("ca.pem"))
                .assertFailed(2, "holds no private key");
    }

    @Test
    void theWrongSchemeForAPortIsExplained() {
        mqsh().on("amqp://localhost:" + rabbit.amqpsPort())
                .run("send", "q", "x")
                .assertFailed(5, "amqps://");
        mqsh().on("amqps://localhost:" + rabbit.amqpPort())
                .run("send", "q", "x")
                .assertFailed(5, "TLS failed");
    }

    @Test
    void theNextHostIsTriedWhenOneIsDown() throws IOException {
        try (ClosedPort closed = new ClosedPort()) {
            String down = closed.address();

            mqsh().on("amqp://guest:s3cret@" + down)
                    .run("send", "q", "x")
                    .assertFailed(5, "amqp://guest@" + down, "connection refused");
            mqsh().on("amqp://" + down + ",127.0.0.1:" + rabbit.amqpPort() + "/" + vhost)
                    .ok("send", newQueue(), "x");
            mqsh().with("MQSH_API", "http://" + down).run("queue", "list").assertFailed(5, "management API", "--api");
        }
    }

    @Test
    void aListingLongerThanAPageIsWhole() throws Exception {
        try (var owner = connect()) {
            var channel = owner.createChannel();
            for (int i = 0; i < 520; i++) {
                channel.queueDeclare("paged-" + i, false, true, false, null);
            }

            assertThat(mqsh().ok("queue", "list", "-o", "raw").lines())
                    .filteredOn(name -> name.startsWith("paged-"))
                    .hasSize(520)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aVirtualHostMayHoldASlash() {
        String slashed = "/" + newName();
        api.call("PUT", "vhosts/%2F" + slashed.substring(1), "{}");
        try {
            mqsh().ok("--vhost", slashed, "send", "a b+c", "x", "--create");

            assertThat(mqsh().on(rabbit.amqpUrl(slashed))
                            .ok("queue", "show", "a b+c", "-o", "json")
                            .json()
                            .path("vhost")
                            .asText())
                    .isEqualTo(slashed);
        } finally {
            api.deleteVhost(slashed);
        }
    }

    @Test
    void theStoresInJavasPropertiesLogIn() throws Exception {
        Cli external = overTls("nobody:wrong@localhost", "?auth_mechanism=external");
        String stores =
                "-Djavax.net.ssl.keyStore=me.p12 -Djavax.net.ssl.keyStorePassword=hunter2 -Djavax.net.ssl.trustStore=";
        external.bash("openssl pkcs12 -export -out me.p12 -passout pass:hunter2 -in " + file("client.pem") + " -inkey "
                        + file("client.key") + " && " + Path.of(System.getProperty("java.home"), "bin", "keytool")
                        + " -importcert -noprompt -storetype JKS -keystore ca.jks -storepass secret -file "
                        + file("ca.pem"))
                .assertOk();

        external.with("MQSH_JAVA_OPTS", stores + "ca.jks")
                .bash("mqsh send topic://t x")
                .assertOk();
        external.with("MQSH_JAVA_OPTS", stores + "typo.jks")
                .bash("mqsh send topic://t x")
                .assertFailed(2, "typo.jks");
    }
}
