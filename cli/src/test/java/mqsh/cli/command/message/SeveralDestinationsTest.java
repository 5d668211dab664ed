package mqsh.cli.command.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import mqsh.cli.testing.OnEmbedded;
import org.junit.jupiter.api.Test;

class SeveralDestinationsTest extends OnEmbedded {
    @Test
    void eachQueueIsTakenWholeAndInItsOrder() {
        for (String queue : List.of("a", "b")) {
            mqsh.ok("send", queue, queue + "{{seq}}", "--template", "-n", "500", "--create");
        }
        List<String> lines =
                mqsh.ok("subscribe", "a", "b", "a", "-n", "1000", "--force").lines();
        for (String queue : List.of("a", "b")) {
            assertThat(lines.stream().filter(line -> line.startsWith(queue)))
                    .isEqualTo(IntStream.rangeClosed(1, 500)
                            .mapToObj(n -> queue + n)
                            .toList());
            assertThat(mqsh.ok("receive", queue, "--all").lines()).isEmpty();
        }
    }

    @Test
    void aRefusalOrATypoTakesNothing() {
        mqsh.ok("send", "a", "x", "--create");
        mqsh.run("subscribe", "a", "topic://t", "-n", "1").assertFailed(6, "--count would fetch more");
        mqsh.run("subscribe", "a", "typo").assertFailed(4, "typo");

        assertThat(mqsh.ok("receive", "a").lines()).containsExactly("x");
    }
}
