package mqsh.cli.incident;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import java.util.List;
import java.util.Map;
import mqsh.cli.contract.AmqpBrokerUnderTest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;

/** A dry run fails where the real run does, with the same exit status, and sends and creates nothing. */
interface DryRunContract extends AmqpBrokerUnderTest {
    /** The URLs of the same virtual host: amqp://, amqp1://, and any others. */
    List<String> urls();

    private static Outcome dryRun(Cli mqsh, String line) {
        return mqsh.run((line + " --dry-run").split(" ", -1));
    }

    private String on(String url) {
        return " --to-url " + url + " --to-api " + mqsh().variables().get("MQSH_API");
    }

    private void assertBothFail(String line, int status, String phrase) {
        dryRun(mqsh(), line).assertFailed(status, phrase);
        mqsh().run(line.split(" ", -1)).assertFailed(status);
    }

    @Test
    default void noticesAQueueThatWouldDropItsOldest() {
        String from = queueOf(3);
        String to = queueWith("x-max-length=2");

        for (String url : urls()) {
            dryRun(mqsh(), "copy " + from + " " + to + " --where true" + on(url))
                    .assertFailed(6, "drops its oldest");
        }
        dryRun(mqsh(), "move " + from + " " + to + " --count 2").assertOk();
        dryRun(mqsh(), "move " + from + " " + to + " --force").assertOk();
        assertThat(List.of(ready(from), ready(to))).containsExactly(3, 0);
        assertBothFail("move " + from + " " + to, 6, "has room for 2 messages, not 3");
    }

    @Test
    default void aTapOnTheExchangeIsNoQueueThatCouldOverflow() {
        String exchange = newName();
        String to = newQueue();
        mqsh().ok("exchange", "create", exchange, "--type", "fanout");
        mqsh().ok("bind", exchange, to);
        String from = queueOf(1);

        try (Cli.Running tap = mqsh().start("tap", exchange, "--count", "1").awaitListening()) {
            dryRun(mqsh(), "move " + from + " -e " + exchange).assertOk();
            mqsh().ok("move", from, "-e", exchange);

            assertThat(tap.finish().assertOk().lines()).containsExactly("1");
        }
        assertThat(drain(to)).containsExactly("1");
    }

    @Test
    default void noticesAQueueThatWouldReject() {
        String from = queueOf(3);
        String to = fill(queueWith("x-max-length=3", "x-overflow=reject-publish"), 1);

        dryRun(mqsh(), "move " + from + " " + to + " --count 2").assertOk();
        dryRun(mqsh(), "dead-letters retry " + from + " --to " + to).assertFailed(6, "full after 2 messages");
        assertThat(ready(to)).isEqualTo(1);
        assertBothFail("move " + from + " " + to + " --force", 6, "full after 2 messages");
    }

    @Test
    default void noticesAKeyThatLeadsToNoQueue() {
        String exchange = newExchange("direct");
        String bound = boundQueue(exchange, "-k", "known");
        Cli piped = mqsh().withInput("""
                {"exchange":"","routing_key":"known","body":"1"}
                {"exchange":"","routing_key":"other","body":"2"}
                """);
        String from = queueOf(1);

        dryRun(piped, "replay - -e " + exchange).assertFailed(4, "line 2", "unroutable", "key 'other'");
        dryRun(mqsh().on(urls().get(1)), "copy " + from + " -e " + exchange).assertFailed(4, "unroutable");
        dryRun(mqsh(), "move " + from + " -e " + exchange + " -k known").assertOk();
        assertThat(ready(bound)).isZero();
        assertBothFail("move " + from + " -e " + exchange, 4, "unroutable");
    }

    @Test
    default void noticesAnInternalExchange() {
        String exchange = newName();
        client(channel -> channel.exchangeDeclare(exchange, "fanout", true, false, true, null));
        boundQueue(exchange);

        assertBothFail("move " + queueOf(1) + " -e " + exchange, 6, "is internal");
    }

    @Test
    default void noticesWhatAStreamWouldDropOrKeep() {
        String from = newQueue();
        publish(
                "",
                from,
                new AMQP.BasicProperties.Builder()
                        .headers(Map.of("nested", Map.of("a", 1)))
                        .build(),
                "1");
        String stream = queueWith("x-queue-type=stream");

        assertBothFail("move " + from + " " + stream, 7, "nested");
        assertBothFail("move " + stream + " " + from, 7, "which is a stream");
    }

    @Test
    default void noticesPartsThatTheProtocolCannotCarry() {
        Cli piped = mqsh().withInput("""
                {"protocol_fields":{"amqp1":{"unconverted":["the footer"]}},"body":"1"}
                """);

        dryRun(piped, "replay - " + newQueue()).assertFailed(7, "cannot carry the footer");
    }

    @Test
    default void noticesAnotherUsersId() {
        String line = "{\"properties\":{\"user_id\":\"somebody\"},\"body\":\"1\"}";
        String to = newQueue();

        dryRun(mqsh().withInput(line), "replay - " + to).assertFailed(6, "--drop-user-id");
        dryRun(mqsh().withInput(line), "replay - " + to + " --drop-user-id").assertOk();
        mqsh().withInput(line).run("replay", "-", to).assertFailed(6, "--drop-user-id");
    }

    @Test
    default void createsNoQueueButAppliesThePolicyThatItWouldGet() {
        String from = queueOf(3);
        String to = newName();
        mqsh().ok("policy", "set", to, "^" + to + "$", "max-length=2");

        for (String url : urls()) {
            String copy = "copy " + from + " " + to + on(url);
            dryRun(mqsh(), copy).assertFailed(4, to);
            dryRun(mqsh(), copy + " --create --count 2").assertOk();
            dryRun(mqsh(), copy + " --create").assertFailed(6, "drops its oldest");
        }

        mqsh().run("peek", to).assertFailed(4);
    }
}
