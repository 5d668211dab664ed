package mqsh.cli.command.top;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Path;
import java.util.List;
import mqsh.cli.support.Json;
import mqsh.cli.testing.Cli;
import mqsh.server.EmbeddedBroker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopTest {
    @Test
    void ratesComeFromTheBrokerOrElseFromItsCounters() throws Exception {
        QueueWatch watch = new QueueWatch(false);
        String listing = """
                [{"name": "counted", "messages": %d, "message_stats": {"publish": %d, "ack": %d}},
                 {"name": "rated", "messages": 0, "message_stats": {"publish": 1, "publish_details": {"rate": 7.25}}}]
                """;
        watch.sample(rows(listing.formatted(4, 10, 6)), 0);
        watch.sample(rows(listing.formatted(10, 30, 20)), 2_000_000_000L);

        assertThat(watch.rows(SortKey.IN))
                .containsExactly(
                        new QueueRow(
                                new QueueRow.Id(null, "counted"), 10L, null, null, 10.0, 7.0, 3.0, List.of(4L, 10L)),
                        new QueueRow(new QueueRow.Id(null, "rated"), 0L, null, null, 7.3, null, 0.0, List.of(0L, 0L)));
    }

    @Test
    void aSparklineShowsTheLatestDepthsAndOnlyZeroIsTheLowestBar() {
        assertThat(TerminalText.sparkline(List.of(9999L, 0L, 1L, 50L, 100L), 4)).isEqualTo("▁▂▅█");
    }

    @Test
    void theScreenFollowsTheBrokerOutlivesItAndIsRestored(@TempDir Path home) throws Exception {
        PipedOutputStream keyboard = new PipedOutputStream();
        EmbeddedBroker broker = EmbeddedBroker.start();
        Cli mqsh = Cli.in(home).on(broker.amqpUrl(), broker.apiUrl());
        try (broker;
                Cli.Running top = mqsh.atTerminal()
                        .withInput(new PipedInputStream(keyboard))
                        .start("top", "--interval", "100ms")) {
            top.awaitOut("0 queues");
            mqsh.ok("send", "a\033[2Jb", "x", "--create", "--count", "3");
            top.awaitOut("1 queue, 3 messages").awaitOut("a\\u001b[2Jb").awaitOut("█");
            keyboard.write('s');
            top.awaitOut("by in");
            broker.close();
            top.awaitOut("Not current");
            keyboard.write('q');

            assertThat(top.finish().assertOk().out())
                    .startsWith("\033[?1049h")
                    .endsWith("\033[?1049l")
                    .doesNotContain("\033[2J");
        }
    }

    private static List<JsonNode> rows(String json) throws Exception {
        return Json.mapper().readTree(json).valueStream().toList();
    }
}
