package mqsh.cli.command.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import java.io.IOException;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClosedPort;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Outcome;
import mqsh.junit.QueueProbe;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.Clients;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExpectAndWaitTest extends OnEmbedded {
    private QueueProbe orders;

    @BeforeEach
    void declare() {
        orders = broker.declareQueue("orders");
    }

    private void send(int... ids) {
        for (int id : ids) {
            broker.send("orders", "{\"id\":" + id + "}");
        }
    }

    @Test
    void takesWhatItMatchesAndNoMore() {
        send(1, 2, 3, 4);
        assertThat(mqsh.ok("expect", "orders", "--where", ".json.id > 1", "--count", "2")
                        .lines())
                .containsExactly("{\"id\":2}", "{\"id\":3}");
        assertThat(mqsh.ok("receive", "orders", "--all").lines()).containsExactly("{\"id\":1}", "{\"id\":4}");
    }

    @Test
    void aFailureShowsWhatDidArriveAndLeavesIt() {
        send(1, 2);
        Outcome outcome = mqsh.run("expect", "orders", "--where", ".json.id == 9", "--timeout", "0")
                .assertFailed(1, "expected 1 matching message", "2 messages did not match");
        assertThat(outcome.err()).contains("id\\\":1", "id\\\":2");
        assertThat(orders.counts().ready()).isEqualTo(2);
    }

    @Test
    void noneAndExactlyFailOnOneTooMany() {
        mqsh.ok("expect", "orders", "--none", "--timeout", "0");
        send(1, 2, 3, 4, 5);
        mqsh.run("expect", "orders", "--none").assertFailed(1, "expected no message");
        mqsh.run("expect", "orders", "--exactly").assertFailed(1, "exactly 1 message", "one more");
        mqsh.ok("expect", "orders", "--count", "2", "--exactly", "--timeout", "0");
        mqsh.run("expect", "ordres", "--none").assertFailed(4, "Did you mean 'orders'?");
    }

    @Test
    void neverRacesItsCommand() {
        for (int i = 0; i < 20; i++) {
            assertThat(mqsh.ok("expect", "-e", "amq.topic", "-k", "a.#", "--", "mqsh", "send", "topic://a.b", "n" + i)
                            .out())
                    .isEqualTo("n" + i + "\n");
        }
    }

    @Test
    void aFailingCommandFailsItEvenAfterAMatch() {
        send(1);
        Outcome outcome = mqsh.run("expect", "orders", "--", "sh", "-c", "echo chatter; exit 5")
                .assertFailed(1, "status 5");
        assertThat(outcome.out()).isEqualTo("{\"id\":1}\n");
        assertThat(outcome.err()).contains("chatter");
        mqsh.run("expect", "orders", "--timeout", "forever", "--", "false").assertFailed(1, "status 1");
        mqsh.run("expect", "orders", "--", "./absent").assertFailed(2, "cannot run './absent'");
        mqsh.run("expect", "orders", "true").assertFailed(2, "goes after --");
    }

    @Test
    void theTimeBeginsWhenTheCommandEnds() {
        mqsh.withInput("wait --queue later --timeout 500ms\nsend orders late")
                .run("expect", "orders", "--timeout", "0", "--", "mqsh", "run", "-", "--keep-going")
                .assertFailed(1, "status 3");
        assertThat(orders.counts().acknowledged()).isEqualTo(1);
    }

    @Test
    void emptyIncludesUnacknowledgedMessages() throws Exception {
        send(1);
        try (Connection connection = Clients.connect(broker.amqpUrl())) {
            var channel = connection.createChannel();
            long tag = channel.basicGet("orders", false).getEnvelope().getDeliveryTag();
            mqsh.run("wait", "--queue", "orders", "--empty", "--timeout", "0").assertFailed(3, "1 unacknowledged");
            mqsh.with("MQSH_API", broker.apiUrl().replace("guest@", "wrong@"))
                    .run("wait", "--queue", "orders", "--empty")
                    .assertFailed(7, "unacknowledged");
            Cli.Running waiting = mqsh.start("wait", "--queue", "orders", "--empty");
            channel.basicAck(tag, false);
            waiting.finish().assertOk();
        }
    }

    @Test
    void waitsForAQueueToAppearAndFill() {
        Cli.Running waiting = mqsh.start("wait", "--queue", "later", "--messages", "2", "-o", "json");
        mqsh.ok("send", "later", "x", "--create");
        mqsh.run("wait", "--queue", "later", "--messages", "2", "--timeout", "0")
                .assertFailed(3, "has 1 message");
        mqsh.ok("send", "later", "x");
        assertThat(waiting.finish().assertOk().json().path("messages").asInt()).isEqualTo(2);
        mqsh.ok("wait", "--queue", "later", "--messages", "1");
        mqsh.run("wait", "--queue", "later", "--messages", "1", "--exactly", "--timeout", "0")
                .assertFailed(3);
    }

    @Test
    void waitsForABrokerToComeUpButNotForALoginToChange() throws IOException {
        mqsh.on(broker.amqpUrl().replace("guest@", "wrong@")).run("wait").assertFailed(6, "login");
        try (ClosedPort down = new ClosedPort()) {
            Cli early = mqsh.on("amqp://" + down.address());
            Cli.Running waiting = early.start("wait");
            early.run("wait", "--timeout", "100ms").assertFailed(3, "connection refused");
            try (EmbeddedBroker up =
                    EmbeddedBroker.builder().listen(Protocol.AMQP, down.port()).start()) {
                waiting.finish().assertOk();
            }
        }
    }

    @Test
    void doctorFailsWhilePublishersAreBlocked() {
        mqsh.ok("doctor");
        mqsh.ok("fault", "block");

        mqsh.run("doctor").assertFailed(1, "the alarms check");
    }
}
