package mqsh.cli.command.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.DefaultConsumer;
import java.io.IOException;
import java.net.ServerSocket;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.HangingUp;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Outcome;
import mqsh.testing.Clients;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest extends OnEmbedded {
    @Test
    void statusAndCheckFollowAnAlarm() {
        mqsh.ok("send", "orders", "x", "--create", "--count", "3");
        JsonNode status = mqsh.ok("status", "-o", "json").json();
        assertThat(status.at("/totals/messages").asInt()).isEqualTo(3);
        assertThat(status.at("/nodes/0/running").asBoolean()).isTrue();
        assertThat(status.path("alarms")).isEmpty();
        assertThat(mqsh.ok("check", "-o", "nagios").out()).startsWith("OK - ").hasLineCount(1);

        mqsh.ok("fault", "block");

        assertThat(mqsh.ok("status", "-o", "json").json().path("alarms")).hasSize(1);
        mqsh.run("check").assertFailed(1, "the alarms check");
        mqsh.run("check", "--queue", "orders").assertFailed(1, "the alarms check");
        mqsh.ok("check", "--skip", "alarms");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --queue orders.* --max-messages 3 --max-unacked 0 --max-consumers 0 | 0 |
            --queue orders.* --max-messages 2    | 1 | 'orders.eu' has 3 messages (at most 2)
            --max-messages 3                     | 1 | 'other' has 5 messages
            --queue orders.eu --min-consumers 1  | 1 | has 0 consumers (at least 1)
            --queue orders.* --queue ordres      | 1 | no queue matches 'ordres'
            --min-nodes 2                        | 1 | 1 node running, fewer than 2
            --min-version 4.2 --listener amqp --feature-flag quorum_queue --max-queues 2 | 0 |
            --min-version 10.1                   | 1 | older than 10.1
            --listener amqp/ssl                  | 1 | No active listener
            --feature-flag absent                | 1 | 'absent' is not enabled
            --max-total-messages 7               | 1 | 8 messages, more than 7
            --checks shovels                     | 7 | no plugin
            --skip node                          | 2 | Did you mean 'nodes'?
            --checks alarms --skip alarms        | 2 | no check is left
            --max-messages -1                    | 2 | 0 or more
            """)
    void judges(String options, int status, String words) {
        mqsh.ok("send", "orders.eu", "x", "--create", "--count", "3");
        mqsh.ok("send", "other", "x", "--create", "--count", "5");

        Outcome outcome = mqsh.run(("check " + options).split(" "));

        assertThat(outcome.status()).as(outcome.err()).isEqualTo(status);
        assertThat(outcome.err()).contains(words == null ? "" : words);
    }

    @Test
    void aNameCannotBreakTheFormsOfNagiosAndPrometheus() {
        mqsh.ok("send", "a|b=\"c\\", "x", "--create", "--count", "2");

        Outcome nagios = mqsh.run("check", "--max-messages", "1", "-o", "nagios");
        assertThat(nagios.status()).isEqualTo(2);
        assertThat(nagios.out())
                .startsWith("CRITICAL - messages: ")
                .containsOnlyOnce("|")
                .contains("| messages=2;;;0 ")
                .hasLineCount(1);
        assertThat(mqsh.run("check", "--max-messages", "1", "-o", "prometheus")
                        .assertFailed(1)
                        .lines())
                .contains(
                        "mqsh_up 1",
                        "mqsh_healthy 0",
                        "mqsh_check_status{check=\"messages\"} 2",
                        "mqsh_queue_messages{vhost=\"/\",queue=\"a|b=\\\"c\\\\\"} 2");
        mqsh.run("queue", "list", "-o", "nagios").assertFailed(2, "only check");
        mqsh.ok("check", "-o", "nagios", "--help");
    }

    @Test
    void aBrokerThatCannotBeAskedIsNoPass() throws IOException {
        Cli refused = mqsh.with("MQSH_API", broker.apiUrl().replaceFirst("://(.*@)?", "://guest:wrong@"));
        assertThat(refused.run("check").assertFailed(6).err()).doesNotContain("needs the tag");
        assertThat(refused.run("check", "-o", "nagios").status()).isEqualTo(3);
        try (HangingUp dead = new HangingUp(new ServerSocket())) {
            Cli cutOff = mqsh.on("amqp://127.0.0.1:" + dead.port(), broker.apiUrl());
            cutOff.run("check").assertFailed(5, "the protocol check");
            Outcome nagios = cutOff.run("check", "-o", "nagios");
            assertThat(nagios.status()).isEqualTo(2);
            assertThat(nagios.out()).startsWith("CRITICAL - ");
            assertThat(cutOff.run("check", "-o", "prometheus").lines()).contains("mqsh_up 0", "mqsh_healthy 0");
        }
    }

    @Test
    void theListOfConsumersShowsWhoHoldsMessages() throws Exception {
        mqsh.ok("send", "held", "x", "--create", "--count", "2");
        try (var connection = Clients.connect(broker.amqpUrl())) {
            var channel = connection.createChannel();
            channel.basicConsume("held", false, new DefaultConsumer(channel));

            await().atMost(Cli.PATIENCE)
                    .untilAsserted(
                            () -> assertThat(mqsh.ok("consumer", "list", "--columns", "channel_unacked", "-o", "raw")
                                            .lines())
                                    .containsExactly("2"));
            mqsh.run("check", "--max-unacked", "1").assertFailed(1, "2 unacknowledged messages");
        }
    }

    @Test
    void theEmbeddedBrokerSaysThatItHasNoShovels() {
        mqsh.run("shovel", "list").assertFailed(7, "embedded broker has no shovels");
        mqsh.run("shovel", "create", "s", "--src-queue", "a", "--dest-queue", "b")
                .assertFailed(7, "mqsh move");
        mqsh.run("federation", "list").assertFailed(7, "embedded");
        mqsh.run("queue", "pause", "q").assertFailed(7, "ActiveMQ and Artemis");
    }
}
