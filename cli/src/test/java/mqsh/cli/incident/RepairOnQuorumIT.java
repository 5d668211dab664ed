package mqsh.cli.incident;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.cli.testing.OnRabbitMq;
import org.junit.jupiter.api.Test;

/** On RabbitMQ 4.3, where putting a message back is free. */
class RepairOnQuorumIT extends OnRabbitMq {
    @Test
    void countsRehearsalsAndFailedTransformsCostNoAttempt() {
        String queue = fill(queueWith("x-queue-type=quorum", "x-delivery-limit=4"), 20);
        String to = newQueue();

        for (String look : List.of(
                "peek Q --by .json%2",
                "dead-letters list Q --by .json%2",
                "move Q TO --dry-run",
                "copy Q TO --dry-run --transform .json+=1",
                "dead-letters retry Q --to TO --dry-run --transform .json+=1")) {
            mqsh().ok(look.replace("Q", queue).replace("TO", to).split(" ", -1));
        }
        mqsh().run("move", queue, to, "--transform", ".json += if .json == 20 then 1 else \"x\" end")
                .assertFailed(2, "left 19 messages");

        List<JsonNode> left = mqsh().ok("dump", queue, "--take").jsonLines();
        assertThat(left).extracting(message -> message.path("body").asText()).isEqualTo(numbers(1, 19));
        assertThat(left)
                .allMatch(message -> message.at("/headers/x-delivery-count").asInt() == 0);
        assertThat(drain(to)).containsExactly("21");
    }
}
