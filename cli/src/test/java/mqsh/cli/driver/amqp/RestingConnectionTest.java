package mqsh.cli.driver.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import mqsh.cli.driver.amqp.client.ClientConnection;
import mqsh.cli.driver.amqp.client.Login;
import mqsh.cli.testing.Relay;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A connection that is kept between commands, and dies meanwhile. */
class RestingConnectionTest {
    @AutoClose
    private final EmbeddedBroker broker = EmbeddedBroker.start();

    private static LeasedConnection dial(int port) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        Login guest = new Login("guest", "guest", false, "/", 0);
        return new LeasedConnection(ClientConnection.open(socket, socket, guest, Duration.ofSeconds(30)), "test");
    }

    private interface Mishap {
        void happen(Relay relay, LeasedConnection link) throws IOException;
    }

    private void assertReplacedAfter(Mishap mishap) throws IOException {
        try (Relay relay = Relay.freezing(broker.port(Protocol.AMQP), Long.MAX_VALUE)) {
            LeasedConnection first = dial(relay.port());
            LeasedConnection second = dial(broker.port(Protocol.AMQP));
            Queue<LeasedConnection> dialled = new ArrayDeque<>(List.of(first, second));
            AmqpConnectionPool links = new AmqpConnectionPool(dialled::remove);
            links.call(channel -> channel.exchangeDeclarePassive("amq.direct"));

            mishap.happen(relay, first);

            assertThat(links.lease()).isSameAs(second);
            second.close();
        }
    }

    @Test
    void oneThatWasClosedIsReplaced() throws IOException {
        assertReplacedAfter((relay, link) -> {
            relay.cut();
            await().until(() -> !link.isUsable());
        });
    }

    @Test
    void oneThatStillLooksOpenButIsDeadIsReplaced() throws IOException {
        assertReplacedAfter((relay, link) -> {
            relay.freeze();
            await().during(Duration.ofMillis(200)).until(link::isUsable);
        });
    }
}
