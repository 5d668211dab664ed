package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.stream.Stream;
import mqsh.cli.testing.Certificate;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClientJars;
import mqsh.cli.testing.ClosedPort;
import mqsh.cli.testing.HangingUp;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** IBM's real client, up to the first packet: what stands in for the queue manager only listens and hangs up. */
class IbmMqTest {
    @TempDir
    static Path home;

    @BeforeAll
    static void install() {
        ClientJars.install(home, ClientJars.IBM);
    }

    private static Outcome send(String host, int port, String parameters, String... options) {
        return Cli.in(home)
                .on("ibmmq://app:s3cret@" + host + ":" + port + "/QM.SHOP?channel=SHOP.SVRCONN" + parameters)
                .run(Stream.concat(Stream.of("send", "ORDERS", "x", "--connect-timeout", "60s"), Stream.of(options))
                        .toArray(String[]::new));
    }

    private static HangingUp secureListener() throws Exception {
        return new HangingUp(
                Certificate.shared().serverContext().getServerSocketFactory().createServerSocket());
    }

    @Test
    void theChannelAndQueueManagerAreInTheFirstPacket() throws IOException {
        try (HangingUp listener = new HangingUp(new ServerSocket())) {
            Outcome outcome =
                    send("127.0.0.1", listener.port(), "").assertFailed(5, "the connection was broken", "2009");
            assertThat(listener.heard()).contains("SHOP.SVRCONN", "QM.SHOP");
            assertThat(outcome.err()).doesNotContain("s3cret");
        }
    }

    @Test
    void aPortWithoutAListenerIsSaidInWords() throws IOException {
        try (ClosedPort closed = new ClosedPort()) {
            send("127.0.0.1", closed.port(), "").assertFailed(5, "nothing answers there", "2538");
        }
    }

    @Test
    void tlsChecksTheAuthorityAndTheHostOrThePeerName() throws Exception {
        String[] ca = {"--ca-file", Certificate.shared().pem().toString()};
        String cipher = "&cipher=TLS_AES_128_GCM_SHA256";
        try (HangingUp listener = secureListener()) {
            send("127.0.0.1", listener.port(), cipher).assertFailed(5, "TLS failed", "certification path");
            send("localhost", listener.port(), cipher, ca).assertFailed(5, "TLS failed", "peer=");
            send("localhost", listener.port(), cipher + "&peer=CN%3DOTHER", ca).assertFailed(5, "2398");
            send("127.0.0.1", listener.port(), "&cipher=NONSENSE", ca).assertFailed(2, "no such cipher suite");
            assertThat(listener.heard()).doesNotContain("SHOP.SVRCONN");
            send("127.0.0.1", listener.port(), cipher, ca).assertFailed(5, "2009");
            assertThat(listener.heard()).contains("SHOP.SVRCONN");
        }
        try (HangingUp listener = secureListener()) {
            send("localhost", listener.port(), "&cipher=*TLS12ORHIGHER&peer=CN%3DQM1", ca)
                    .assertFailed(5, "2009");
            assertThat(listener.heard()).contains("SHOP.SVRCONN");
        }
    }

    @Test
    void whatIsMissingIsNamed(@TempDir Path empty) throws IOException {
        try (HangingUp listener = new HangingUp(new ServerSocket())) {
            send("127.0.0.1", listener.port(), "", "--jar", empty.toString())
                    .assertFailed(2, "com.ibm.mq.jakarta.client", "Maven Central", "--jar");
            Cli.in(home)
                    .on("ibmmq://127.0.0.1:" + listener.port() + "/QM1")
                    .run("send", "ORDERS", "x")
                    .assertFailed(2, "names no channel");
            send("127.0.0.1", listener.port(), "&chanel=X").assertFailed(2, "unknown parameter 'chanel'");
        }
    }
}
