package mqsh.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClosedPort;
import mqsh.cli.testing.Relay;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One embedded broker behind hosts that fail. {@link NodeLossDrill} has the real cluster. */
class SeveralHostsTest {
    private final EmbeddedBroker broker = EmbeddedBroker.builder().start();
    private final ClosedPort closed = new ClosedPort();

    private Cli mqsh;

    @BeforeEach
    void putADeadHostFirst(@TempDir Path home) {
        int dead = closed.port();
        mqsh = Cli.in(home).on(after(dead, "amqp", Protocol.AMQP), after(dead, "http", Protocol.HTTP));
    }

    @AfterEach
    void stop() throws IOException {
        closed.close();
        broker.close();
    }

    private String after(int first, String scheme, Protocol protocol) {
        return scheme + "://guest:guest@127.0.0.1:" + first + ",127.0.0.1:" + broker.port(protocol);
    }

    @Test
    void amqpStompAndTheApiPassOverADeadHost() {
        mqsh.ok("send", "orders", "one", "--create");
        mqsh.on(after(closed.port(), "stomp", Protocol.STOMP)).ok("send", "orders", "two");
        mqsh.on(after(closed.port(), "ws", Protocol.HTTP) + "/ws").ok("send", "orders", "three");
        mqsh.ok("vhost", "create", "shop");

        assertThat(mqsh.ok("peek", "orders").lines()).containsExactly("one", "two", "three");
    }

    @Test
    void aMoveThatMayHaveLeftOriginalsBehindIsInDoubt() throws IOException {
        mqsh.ok("send", "from", "x", "--count", "1000", "--create");
        mqsh.ok("queue", "create", "to");
        try (Relay relay = new Relay(broker.port(Protocol.AMQP), Long.MAX_VALUE)) {
            Cli.Running move = mqsh.on(after(relay.port(), "amqp", Protocol.AMQP))
                    .start(
                            "move",
                            "from",
                            "to",
                            "--rate",
                            "20",
                            "--to-url",
                            broker.url(Protocol.AMQP).toString(),
                            "--to-api",
                            broker.url(Protocol.HTTP).toString());
            mqsh.ok("wait", "--queue", "to", "--messages", "2");

            relay.cut();

            move.finish().assertFailed(8, "may still be in the source");
        }
    }
}
