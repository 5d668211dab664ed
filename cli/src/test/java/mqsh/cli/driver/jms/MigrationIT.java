package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.GetResponse;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.OnRabbitMq;
import org.junit.jupiter.api.Test;

/** Moves between ActiveMQ, Artemis and the real RabbitMQ. */
class MigrationIT extends OnRabbitMq {
    private Cli activeMq() {
        return mqsh().on(
                        EmbeddedActiveMq.shared().url(),
                        EmbeddedActiveMq.shared().api());
    }

    private Cli artemis() {
        return mqsh().on(EmbeddedArtemis.shared().url());
    }

    private void move(Cli from, String queue, Cli to, String... options) {
        from.ok(Stream.concat(
                        Stream.of(
                                "move",
                                queue,
                                queue,
                                "--create",
                                "--to-url",
                                to.variables().get("MQSH_URL")),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    @Test
    void aMessageKeepsItsTypesAllTheWayRound() {
        String queue = newName();
        activeMq()
                .withInput(new byte[] {0, -1, '\n'})
                .ok(
                        "send",
                        queue,
                        "--create",
                        "--content-type",
                        "a/b",
                        "--correlation-id",
                        "c",
                        "--reply-to",
                        "topic://answers",
                        "-H",
                        "price:double=1.5",
                        "-H",
                        "n:int=5",
                        "-H",
                        "h:short=1",
                        "-H",
                        "f:float=0.1",
                        "-H",
                        "ok:bool=true",
                        "-H",
                        "x-tenant=5");
        JsonNode first = activeMq().ok("dump", queue).json();
        move(activeMq(), queue, mqsh(), "--to-api", api.url());
        GetResponse seen = client(channel -> channel.basicGet(queue, false));
        assertThat(seen.getProps().getHeaders())
                .containsEntry("price", 1.5)
                .containsEntry("n", 5)
                .containsEntry("f", 0.1f);
        assertThat(seen.getProps().getDeliveryMode()).isEqualTo(2);
        move(mqsh(), queue, artemis());
        move(artemis(), queue, activeMq());
        assertThat(activeMq()
                        .ok("receive", queue, "--selector", "price > 1.0", "-o", "json")
                        .json())
                .isEqualTo(first);
    }

    @Test
    void aBacklogMovesToRabbitMqInOrder() {
        String queue = newName();
        activeMq().ok("send", queue, "{{seq}}", "--template", "-n", "5000", "--create");
        move(activeMq(), queue, mqsh(), "--to-api", api.url());
        assertThat(drain(queue)).isEqualTo(numbers(1, 5000));
        assertThat(activeMq().ok("peek", queue).lines()).isEmpty();
    }

    @Test
    void aMoveStopsAtWhatTheDestinationCannotCarry() {
        String queue = queueOf(2);
        mqsh().ok("send", queue, "3", "-H", "at:timestamp=1", "-H", "kept=yes");
        mqsh().ok("send", queue, "4");
        mqsh().run(
                        "move",
                        queue,
                        queue,
                        "--create",
                        "--to-url",
                        EmbeddedArtemis.shared().url())
                .assertFailed(7, "cannot carry the timestamp header 'at'", "Moved 2 messages", "--force");
        assertThat(mqsh().ok("peek", queue).lines()).containsExactly("3", "4");
        move(mqsh(), queue, artemis(), "--force");
        List<JsonNode> moved = artemis().ok("dump", queue).jsonLines();
        assertThat(moved).extracting(message -> message.path("body").asText()).isEqualTo(numbers(1, 4));
        assertThat(moved.get(2).path("headers")).hasToString("{\"kept\":\"yes\"}");
    }
}
