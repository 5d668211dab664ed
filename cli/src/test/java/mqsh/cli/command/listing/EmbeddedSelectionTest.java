package mqsh.cli.command.listing;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmbeddedSelectionTest extends SelectionContract {

    @ParameterizedTest
    @CsvSource({
        "exchange list, amq.t*, name",
        "bindings, amq.t*, source",
        "vhost list, /, name",
        "user list, g*, name",
        "permission list, g*, user",
        "policy list, p?, name",
        "context list, c?, name"
    })
    void everyListingTakesTheSameOptions(String command, String pattern, String field) {
        setUp(
                "queue create q",
                "bind amq.topic q",
                "bind amq.direct q",
                "policy set p1 x max-length=1",
                "policy set other y max-length=1",
                "context add c1 mem:",
                "context add other mem:");
        String line = command + " --pattern " + pattern + " --where ." + field + "!=1 --sort -" + field + " --columns "
                + field + " -o json";

        assertThat(mqsh.ok(line.split(" ", -1)).json())
                .singleElement()
                .satisfies(row -> assertThat(row.fieldNames()).toIterable().containsExactly(field));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
 queue delete; .name; .name == "TEXT"
 queue purge; .messages; .messages > 0
 queue delete; .arguments; length > 0
 queue delete; "tmp"; --pattern
 queue delete; select(.messages > 0); Leave out the select: .messages > 0
 queue delete; .name == "tmp" or "temp"; each side
 queue purge; .consumers and .messages > 0; each side
 queue delete; .name != ("q", "r"); gives several
 queue delete; .durable != "true"; without the quotes
 exchange delete; .type; .type == "TEXT"
 """)
    void aFilterThatIsNotTrueOrFalseChangesNothing(String command, String where, String advice) {
        setUp("send q x --create", "exchange create e");

        mqsh.run(command.split(" ", -1)[0], command.split(" ", -1)[1], "--where", where, "--force")
                .assertFailed(2, advice);

        assertThat(ready("q")).isOne();
        mqsh.ok("exchange", "show", "e");
    }

    @Test
    void removingTheLastBindingOfAnAutoDeleteDelayedExchangeAsks(@TempDir Path folder) throws IOException {
        client(channel -> {
            channel.exchangeDeclare("later", "x-delayed-message", true, true, Map.of("x-delayed-type", "fanout"));
            return channel.exchangeDeclare("between", "fanout", true, true, null);
        });
        setUp(
                "queue create a",
                "queue create b",
                "bind later between --to-exchange",
                "bind between a",
                "bind between b");
        Path empty = Files.writeString(folder.resolve("empty.json"), "{\"queues\": []}");
        String risk = "auto-delete exchange 'later'";

        mqsh.run("queue", "delete", "a", "b").assertFailed(6, risk);
        mqsh.ok("queue", "delete", "b");
        mqsh.run("queue", "delete", "a").assertFailed(6, risk);
        mqsh.run("unbind", "between", "a").assertFailed(6, risk);
        mqsh.run("exchange", "delete", "between").assertFailed(6, risk);
        mqsh.run("topology", "apply", empty.toString(), "--prune").assertFailed(6, risk);

        mqsh.ok("exchange", "show", "later");
        mqsh.ok("unbind", "between", "a", "--force");
        mqsh.run("exchange", "show", "later").assertFailed(4, "later");
    }

    @Test
    void aListingMayAskWhetherAFieldIsThere() {
        setUp("queue create a --arg x-dead-letter-exchange=d", "queue create b");

        assertThat(mqsh.ok(
                                "queue",
                                "list",
                                "--where",
                                ".arguments[\"x-dead-letter-exchange\"]",
                                "-o",
                                "raw",
                                "--columns",
                                "name")
                        .lines())
                .containsExactly("a");
    }

    /** So many are listed without statistics, and deleted on several connections. */
    @Test
    void hundredsAreListedAndDeletedLikeAFew() throws Exception {
        try (Connection application = connect()) {
            Channel channel = application.createChannel();
            for (int i = 0; i < 1_100; i++) {
                channel.queueDeclareNoWait("q" + i, true, false, false, null);
            }
            channel.basicConsume("q7", (tag, message) -> {}, tag -> {});
            setUp("send q8 x");

            assertThat(mqsh.ok("queue", "list").out())
                    .hasLineCount(1_101)
                    .containsPattern("q7 +classic +0 +0 +1")
                    .containsPattern("q8 +classic +1 +0 +0");
            assertThat(mqsh.ok("queue", "list", "-o", "json").json()).hasSize(1_100);
            assertThat(mqsh.ok("queue", "delete", "--where", ".messages + .consumers == 0", "--force")
                            .err())
                    .contains("Deleted 1098 queues");
            assertThat(queueNames()).containsExactly("q7", "q8");
        }
    }

    @Test
    void aReadOnlyContextMayOnlyShowWhatWouldBeDone() {
        setUp("queue create q", "context add viewer " + amqpUrl(vhost) + " --api " + api().url() + " --read-only");

        mqsh.ok("--context", "viewer", "queue", "delete", "--pattern", "*", "--dry-run");
        mqsh.run("--context", "viewer", "queue", "delete", "--pattern", "*", "--all-vhosts", "--force")
                .assertFailed(6, "read-only");
    }
}
