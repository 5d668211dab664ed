package mqsh.cli.command.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.server.EmbeddedBroker;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands do the same with a stream on the embedded broker as on RabbitMQ. */
class StreamCommandsIT {
    @TempDir
    Path home;

    @Test
    void onTheEmbeddedBroker() {
        try (EmbeddedBroker broker = EmbeddedBroker.start()) {
            useAStream(Cli.in(home).on(broker.amqpUrl(), broker.apiUrl()));
        }
    }

    @Test
    void onRabbitMq() {
        RabbitMq node = RabbitMq.node();
        String vhost = node.api().createVhost();
        try {
            useAStream(Cli.in(home).on(node.amqpUrl(vhost), "http://guest:guest@127.0.0.1:" + node.httpPort()));
        } finally {
            node.api().deleteVhost(vhost);
        }
    }

    private static void useAStream(Cli mqsh) {
        mqsh.ok("queue", "create", "log", "--type", "stream", "--arg", "x-max-age=7D");
        mqsh.ok("bind", "amq.topic", "log", "-k", "a.#");
        List.of("a", "b", "c").forEach(body -> mqsh.ok("send", "log", body));

        assertThat(read(mqsh, 3, "first")).containsExactly("a", "b", "c");
        assertThat(read(mqsh, 1, "1.5h")).containsExactly("a");
        assertThat(read(mqsh, 2, "1")).containsExactly("b", "c");
        assertThat(mqsh.ok("peek", "log", "--offset", "2").err())
                .contains("Showed")
                .doesNotContain("more ready");
        assertThat(read(mqsh, 1, "2001-01-01T00:00:00Z")).containsExactly("a");
        assertThat(mqsh.ok("route", "-e", "amq.topic", "-k", "a.b").out()).contains("log");
        mqsh.ok("queue", "create", "other");
        mqsh.run("move", "log", "other").assertFailed(7, "stream", "copy");
        mqsh.run("queue", "purge", "log", "--force").assertFailed(7, "stream");

        try (Cli.Running reader =
                mqsh.start("subscribe", "log", "--offset", "3", "--count", "1").awaitListening()) {
            mqsh.ok("wait", "--queue", "log", "--consumers", "1", "--timeout", "60s");
            mqsh.ok("send", "-e", "amq.topic", "-k", "a.b", "live");
            assertThat(reader.finish().lines()).containsExactly("live");
        }
        sendWhatAStreamDrops(mqsh);
    }

    private static void sendWhatAStreamDrops(Cli mqsh) {
        String[] nested = {"-H", "trace:json={\"id\": 1}"};
        mqsh.ok("send", "other", "fits", "-H", "x-trace:json=[1]");
        mqsh.ok("send", "other", "nested", nested[0], nested[1]);

        mqsh.run("move", "other", "log").assertFailed(7, "stream 'log' cannot carry the header 'trace'", "Moved 1");
        mqsh.run("copy", "other", "-e", "amq.topic", "-k", "a.b").assertFailed(7, "'trace'");
        mqsh.run("queue", "migrate", "other", "--type", "stream", "--force").assertFailed(7, "--drop-nested-headers");
        assertThat(mqsh.ok("peek", "other", "--format", "{{.headers.trace.id}}").lines())
                .containsExactly("1");
        assertThat(mqsh.ok("send", "log", "new", nested[0], nested[1]).err()).contains("'trace'", "without it");
        assertThat(mqsh.ok("move", "other", "log", "--force").err()).contains("'trace'", "without it");

        mqsh.ok("send", "other", "dead", "-H", "x-death:json=[{\"queue\": \"q\", \"reason\": \"rejected\"}]");
        mqsh.ok("queue", "create", "archive", "--type", "stream");
        assertThat(mqsh.ok("copy", "other", "archive").err()).contains("x-original-death");
        mqsh.ok("queue", "migrate", "other", "--type", "stream", "--force");
        for (String stream : List.of("archive", "other")) {
            assertThat(mqsh.ok("receive", stream, "--offset", "first", "--timeout", "60s", "-o", "json")
                            .json()
                            .at("/headers/x-original-death/0/queue")
                            .asText())
                    .isEqualTo("q");
        }
    }

    private static List<String> read(Cli mqsh, int count, String offset) {
        return mqsh.ok("receive", "log", "--offset", offset, "--count", String.valueOf(count), "--timeout", "60s")
                .lines();
    }
}
