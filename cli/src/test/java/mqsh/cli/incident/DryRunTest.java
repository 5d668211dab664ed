package mqsh.cli.incident;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import mqsh.server.Protocol;
import org.junit.jupiter.api.Test;

class DryRunTest extends OnOneBroker implements DryRunContract {
    @Override
    public List<String> urls() {
        return List.of(broker.amqpUrl(), broker.amqpUrl().replace("amqp:", "amqp1:"), broker.url(Protocol.STOMP));
    }

    @Test
    void aScriptsLineKeepsNoOptionOfTheLineBefore() throws IOException {
        String from = queueOf(3);
        String to = newQueue();
        String move = "move " + from + " " + to;
        Files.write(
                home.resolve("moves.mqsh"),
                List.of(move + " --dry-run", move + " --count 1 --transform .json+=10", move));

        mqsh().ok("run", "moves.mqsh");

        assertThat(drain(to)).containsExactly("11", "2", "3");
    }
}
