package mqsh.cli.stomp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import mqsh.cli.contract.QueueContract;
import mqsh.cli.contract.RequestReplyContract;
import mqsh.cli.contract.TopicContract;
import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.Test;

/** The contract suite as far as STOMP goes, and what holds on every STOMP broker besides. */
interface StompContract extends QueueContract, TopicContract, RequestReplyContract {
    @Test
    default void headersAndLargeTextArriveAsTheyWere() {
        String queue = newQueue();
        String value = "a:b\\n\nc €";
        String body = " €\r\n".repeat(30_000);
        mqsh().withInput(body).ok("send", queue, "-H", "key=" + value, "--ttl", "1h", "--priority", "3");

        JsonNode message =
                mqsh().ok("receive", queue, "-o", "json", "-t", "60s").json();

        assertThat(message.at("/headers/key").asText()).isEqualTo(value);
        assertThat(message.path("body").asText()).isEqualTo(body);
        assertThat(message.at("/properties/priority").asInt()).isEqualTo(3);
        assertThat(message.at("/properties/delivery_mode").asInt()).isEqualTo(2);
        assertThat(message.at("/properties/expiration").asLong()).isBetween(3_000_000L, 3_600_000L);
    }

    @Test
    default void whatStompCannotDoIsExitSeven() {
        mqsh().run("peek", "orders").assertFailed(7, "dump --take");
        mqsh().run("queue", "list").assertFailed(7);
        mqsh().run("send", "topic://news", "x", "-H", "receipt=1").assertFailed(7, "'receipt'");
    }

    @Test
    default void aSubscriberThatWaitsForItsLastMessagesHasAcknowledgedTheOthers() {
        String queue = queueOf(70);
        try (Cli.Running subscriber =
                mqsh().start("subscribe", queue, "-n", "100").awaitOut("70\n")) {
            await().atMost(Cli.PATIENCE).until(() -> unacknowledged(queue) == 0);
            fill(queue, 33);

            assertThat(subscriber.finish().assertOk().lines()).hasSize(100);
        }

        assertThat(mqsh().ok("receive", queue, "--all", "-o", "json").jsonLines())
                .hasSize(3)
                .noneMatch(message -> message.path("redelivered").asBoolean());
    }

    /** By the broker's own count. */
    long unacknowledged(String queue) throws Exception;
}
