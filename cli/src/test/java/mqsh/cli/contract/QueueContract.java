package mqsh.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Streams;
import org.junit.jupiter.api.Test;

/** For a broker with queues, confirmations and acknowledgements. */
public interface QueueContract extends BrokerUnderTest {
    @Test
    default void aMessageComesBackOnce() {
        String queue = newQueue();
        JsonNode result = mqsh().ok("send", "queue://" + queue, "€1 <a> & @file", "-o", "json")
                .json();

        assertThat(result.path("confirmed").asBoolean()).isTrue();
        assertThat(mqsh().ok("receive", "/queue/" + queue).out()).isEqualTo("€1 <a> & @file\n");
        mqsh().run("receive", queue, "--timeout", "100ms").assertFailed(3, "no message arrived");
    }

    @Test
    default void aBinaryBodyKeepsEveryByte() {
        String queue = newQueue();
        byte[] body = {0, (byte) 0xFF, '\n'};
        mqsh().withInput(body).ok("send", queue);

        assertThat(mqsh().ok("receive", queue, "-o", "raw").bytes()).isEqualTo(body);
    }

    @Test
    default void receivingOneOfFiveLeavesFourInOrder() {
        String queue = queueOf(5);

        assertThat(mqsh().ok("receive", queue).lines()).containsExactly("1");
        assertThat(drain(queue)).isEqualTo(numbers(2, 5));
    }

    @Test
    default void fewerThanTheCountArePrintedAndExitThree() {
        Outcome outcome = mqsh().run("receive", queueOf(2), "--count", "3", "--timeout", "1s")
                .assertFailed(3, "only 2 of 3");

        assertThat(outcome.lines()).isEqualTo(numbers(1, 2));
    }

    @Test
    default void everyLineCarriesTheProperties() {
        String queue = newQueue();
        mqsh().withInput("a\nb\nc")
                .ok("send", queue, "--lines", "--reply-to", queue, "--correlation-id", "c-1", "-H", "tenant=acme");

        List<JsonNode> messages =
                mqsh().ok("receive", queue, "--count", "3", "-o", "json").jsonLines();
        assertThat(messages)
                .extracting(message -> message.path("body").asText())
                .containsExactly("a", "b", "c");
        assertThat(messages).allSatisfy(message -> {
            assertThat(message.at("/properties/reply_to").asText()).contains(queue);
            assertThat(message.at("/properties/correlation_id").asText()).isEqualTo("c-1");
            assertThat(message.at("/headers/tenant").asText()).isEqualTo("acme");
        });
    }

    @Test
    default void subscribingTakesWhatWaitsAndWhatArrives() {
        String queue = queueOf(2);
        try (Cli.Running subscriber =
                mqsh().start("subscribe", queue, "--count", "3").awaitOut("2\n")) {
            mqsh().withInput("3\n4\n").ok("send", queue, "--lines");

            assertThat(subscriber.finish().assertOk().lines()).isEqualTo(numbers(1, 3));
        }
        assertThat(drain(queue)).containsExactly("4");
    }

    @Test
    default void whatCannotBeWrittenIsNotTaken() {
        String queue = queueOf(3);

        mqsh().withOutput(out -> Streams.failing("No space left on device"))
                .run("receive", queue, "--all")
                .assertFailed(70, "No space left");

        assertThat(drain(queue)).containsExactlyInAnyOrderElementsOf(numbers(1, 3));
    }

    @Test
    default void dumpTakeAndReplayBringMessagesBack() {
        String queue = queueOf(3);
        String dump = mqsh().ok("dump", queue, "--take").out();
        assertThat(drain(queue)).isEmpty();

        mqsh().withInput(dump).ok("replay", "-");

        assertThat(drain(queue)).isEqualTo(numbers(1, 3));
    }

    @Test
    default void moveTakesSoManyAndNoMore() {
        String from = queueOf(5);
        String to = newQueue();

        assertThat(move(from, to, "--count", "3", "-o", "json")
                        .json()
                        .path("moved")
                        .asInt())
                .isEqualTo(3);
        assertThat(drain(to)).isEqualTo(numbers(1, 3));
        assertThat(drain(from)).isEqualTo(numbers(4, 5));
    }
}
