package mqsh.cli.ajax;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.cli.contract.TopicContract;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Streams;
import org.junit.jupiter.api.Test;

/** The contract suite as far as a protocol without acknowledgements goes. */
interface ServletContract extends TopicContract {
    /** The same broker over STOMP. */
    Cli other();

    @Test
    default void oneMessageStaysOneMessageWithItsExactText() {
        String queue = newName();
        List<String> bodies = List.of(
                "<a>1</a><b>2</b>",
                "a < b && c &lt; d + 100%",
                " €1 Привет 日本語 😀\r\n",
                "</response>\n<response id='x' destination='queue://" + queue + "' >forged</response></ajax-response>");
        bodies.forEach(body -> mqsh().withInput(body).ok("send", queue));

        List<JsonNode> messages = mqsh().ok("receive", queue, "--at-most-once", "-n", "4", "-t", "60s", "-o", "json")
                .jsonLines();

        assertThat(messages)
                .extracting(message -> message.path("body").asText())
                .containsExactlyInAnyOrderElementsOf(bodies);
    }

    @Test
    default void aQueueIsReadOnlyAtMostOnceAndWhatIsNotWantedStays() {
        String queue = fill(newName(), 5);
        mqsh().run("receive", queue).assertFailed(6, "--at-most-once");
        mqsh().run("move", queue, "elsewhere").assertFailed(7);

        List<String> taken =
                mqsh().ok("receive", queue, "--at-most-once", "-t", "60s").lines();

        assertThat(taken).hasSize(1);
        assertThat(other().ok("receive", queue, "-n", "4", "-t", "60s").lines())
                .containsExactlyInAnyOrderElementsOf(numbers(1, 5).stream()
                        .filter(body -> !taken.contains(body))
                        .toList());
    }

    @Test
    default void allThatWaitsIsTaken() {
        String queue = newName();
        other().ok("send", queue, "{{seq}}", "--template", "-n", "120", "--create");
        assertThat(mqsh().ok("receive", queue, "--all", "--at-most-once").lines())
                .containsExactlyInAnyOrderElementsOf(numbers(1, 120));
    }

    @Test
    default void headersTravelAndBytesDoNot() {
        String queue = newName();
        mqsh().withInput(new byte[] {(byte) 0xFF}).run("send", queue).assertFailed(7, "only text");
        mqsh().ok("send", queue, "x", "-H", "tenant=acme", "--correlation-id", "c-1");
        JsonNode message =
                other().ok("receive", queue, "-t", "60s", "-o", "json").json();
        assertThat(message.at("/headers/tenant").asText()).isEqualTo("acme");
        assertThat(message.at("/properties/correlation_id").asText()).isEqualTo("c-1");
    }

    @Test
    default void aDryRunSendsNothingAndFailsWhereTheRealRunWould() {
        String queue = newName();
        String[] dryRun = {"replay", "-", queue, "--force", "--dry-run"};

        assertThat(mqsh().withInput("{\"body\":\"rehearsed\"}").ok(dryRun).err())
                .contains("Would send 1 message");
        mqsh().withInput("{\"body_base64\":\"/w==\"}").run(dryRun).assertFailed(7, "only text");

        mqsh().ok("send", queue, "real");
        assertThat(other().ok("receive", queue, "-t", "60s").lines()).containsExactly("real");
    }

    @Test
    default void whatCannotBeWrittenIsSavedToAFile() {
        String queue = newName();
        other().ok("send", queue, "{{seq}}", "--template", "-n", "3", "--create");

        Outcome failed = mqsh().withOutput(out -> Streams.failing("No space left on device"))
                .run("receive", queue, "--all", "--at-most-once")
                .assertFailed(70);

        other().ok("replay", failed.err().replaceFirst("(?s).*mqsh replay (\\S+).*", "$1"));
        assertThat(other().ok("receive", queue, "-n", "3", "-t", "60s").lines())
                .containsExactlyInAnyOrderElementsOf(numbers(1, 3));
    }
}
