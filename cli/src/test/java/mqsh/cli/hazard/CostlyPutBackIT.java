package mqsh.cli.hazard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Streams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Before RabbitMQ 4.3, every way of putting a message back counts towards its delivery limit. */
class CostlyPutBackIT extends OnRabbitMq {
    @Override
    protected String series() {
        return "3.10";
    }

    private Cli failing(Cli mqsh) {
        return mqsh.withOutput(out -> Streams.failing("No space left on device"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aWornMessageIsPublishedAnewWithAllItsParts(int limit) {
        String queue = queueWith("x-queue-type=quorum", "x-delivery-limit=" + limit);
        mqsh().ok("send", queue, "body", "-H", "n:int=5", "--message-id", "id-1");
        StringBuilder said = new StringBuilder();

        for (int run = 0; run < 5; run++) {
            said.append(failing(mqsh()).run("receive", queue).assertFailed(70).err());
        }

        assertThat(said).contains("published 1 message again at the tail");
        JsonNode message = mqsh().ok("dump", queue, "--take", "--force").json();
        assertThat(List.of(message.path("body"), message.at("/headers/n"), message.at("/properties/message_id")))
                .extracting(JsonNode::asText)
                .containsExactly("body", "5", "id-1");
    }

    @Test
    void aLimitThatCannotBeSeenIsTakenToBeLow() {
        String queue = fill(queueWith("x-queue-type=quorum", "x-delivery-limit=1"), 3);

        for (int run = 0; run < 8; run++) {
            failing(withoutApi()).run("receive", queue, "--all").assertFailed(70);
        }

        assertThat(mqsh().ok("receive", queue, "--all", "--force").lines())
                .containsExactlyInAnyOrderElementsOf(numbers(1, 3));
    }

    @Test
    void someoneElsesUserIdDoesNotKeepAMessageFromBeingSaved() {
        String user = newName();
        api.call("PUT", "users/" + user, "{\"password\":\"p\",\"tags\":\"\"}");
        api.call("PUT", "permissions/" + vhost + "/" + user, "{\"configure\":\".*\",\"write\":\".*\",\"read\":\".*\"}");
        String queue = queueWith("x-queue-type=quorum", "x-delivery-limit=0");
        mqsh().on(rabbit.amqpUrl(vhost).replace("guest:guest", user + ":p")).ok("send", queue, "x", "--user-id", user);
        api.call("DELETE", "users/" + user, null);

        assertThat(failing(mqsh()).run("receive", queue).err()).contains("x-original-user-id");

        assertThat(mqsh().ok("dump", queue, "--take")
                        .json()
                        .at("/headers/x-original-user-id")
                        .asText())
                .isEqualTo(user);
    }

    @Test
    void aRetryWithoutAFilterIsAMoveThatLeavesOnlyWhatHasNoOrigin() {
        String dead = fill(queueWith("x-queue-type=quorum", "x-delivery-limit=2"), 1);
        String work = queueWith("x-dead-letter-exchange=", "x-dead-letter-routing-key=" + dead);

        for (int round = 0; round < 5; round++) {
            mqsh().ok("send", work, "late", "--ttl", "0", "--count", "3");
            awaitReady(dead, 4);
            assertThat(mqsh().ok("dead-letters", "retry", dead, "--count", "3").err())
                    .contains("Retried 3");
            assertThat(drain(work)).hasSize(3);
        }

        assertThat(drain(dead)).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"ha-mode\":\"all\"}", "{\"queue-mode\":\"lazy\"}"})
    void aPolicyThatDoesNotFitAQuorumQueueHidesNoLimit(String definition) {
        String queue = fill(queueWith("x-queue-type=quorum"), 1);
        policy("policies", queue, "{\"delivery-limit\":1}");
        api.call(
                "PUT",
                "policies/" + vhost + "/over-" + queue,
                "{\"pattern\":\"^" + queue + "$\",\"priority\":9,\"definition\":" + definition + "}");

        mqsh().run("peek", queue).assertFailed(6, "delivery limit of 1");
    }
}
