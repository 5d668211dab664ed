package mqsh.cli.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import java.util.List;
import java.util.Map;
import mqsh.cli.contract.AmqpBrokerUnderTest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Outcome;
import mqsh.server.EmbeddedBroker;
import mqsh.server.ListenerTls;
import mqsh.server.Protocol;
import org.junit.jupiter.api.Test;

class RabbitMqStompIT extends OnRabbitMq implements ExchangesContract {
    @Override
    public Cli mqsh() {
        return blind().with("MQSH_API", api.url());
    }

    private Cli blind() {
        return Cli.in(home).on("stomp://guest:guest@127.0.0.1:" + rabbit.stompPort() + "/" + vhost);
    }

    @Override
    public AmqpBrokerUnderTest amqp() {
        return super::mqsh;
    }

    @Test
    void webStompCarriesLargeTextAndSparesAnAutoDeleteQueue() {
        Cli web = mqsh().on("ws://guest:guest@127.0.0.1:" + rabbit.webStompPort() + "/ws");
        String queue = newQueue();
        String body = "€".repeat(20_000);
        web.ok("send", queue, body, "--vhost", vhost);
        assertThat(web.ok("receive", queue, "--vhost", vhost).lines()).containsExactly(body);

        String fragile = newName();
        amqp().client(channel -> channel.queueDeclare(fragile, true, false, true, null));
        assertThat(web.run("receive", fill(fragile, 2), "--vhost", vhost).status())
                .isNotZero();
        assertThat(amqp().ready(fragile)).isEqualTo(2);
    }

    @Test
    void tlsVerifiesTheCertificateAndTheHostName() {
        String url = "stomp+ssl://guest:guest@localhost:" + rabbit.stompTlsPort() + "/" + vhost;
        String ca = rabbit.tls("ca.pem").toString();
        mqsh().on(url).ok("send", "topic://t", "x", "--ca-file", ca);
        mqsh().on(url).run("send", "topic://t", "x").assertFailed(5, "not trusted");
        mqsh().on(url.replace("localhost", "127.0.0.1"))
                .run("send", "topic://t", "x", "--ca-file", ca)
                .assertFailed(5, "host name");
    }

    @Test
    void theEmbeddedBrokerSpeaksTlsOverTcpAndWebSocket() {
        try (EmbeddedBroker broker = EmbeddedBroker.builder()
                .listen(Protocol.STOMPS, 0)
                .listen(Protocol.HTTPS, 0)
                .tls(new ListenerTls(rabbit.tls("server.pem"), rabbit.tls("server.key"), null))
                .start()) {
            String ca = "--ca-file=" + rabbit.tls("ca.pem");
            Cli web = mqsh().on("wss://localhost:" + broker.port(Protocol.HTTPS) + "/ws");
            mqsh().on("stomp+ssl://localhost:" + broker.port(Protocol.STOMPS)).ok("send", "q", "x", "--create", ca);
            web.run("receive", "q").assertFailed(5, "not trusted");
            web.on("wss://127.0.0.1:" + broker.port(Protocol.HTTPS) + "/ws")
                    .run("receive", "q", ca)
                    .assertFailed(5, "host name");
            assertThat(web.ok("receive", "q", ca).lines()).containsExactly("x");
        }
    }

    @Test
    void aReceiptFromAnExchangeIsNotTakenForAConfirmation() {
        assertThat(mqsh().ok("send", "-e", "amq.direct", "-k", "nobody", "x", "-o", "json")
                        .json()
                        .path("confirmed")
                        .asBoolean(true))
                .isFalse();
        String queue = queueOf(1);
        mqsh().run("move", queue, "-e", "amq.direct", "-k", "nobody").assertFailed(6, "cannot see which queues");
        assertThat(drain(queue)).containsExactly("1");
    }

    @Test
    void aMessageIsNotTakenWithoutAHeaderThatStompLeavesOut() {
        String to = newQueue();
        for (Object value : List.of(Map.of("a", 1), true, 7, new byte[] {'x'})) {
            String from = queueOf(20);
            amqp().client(channel -> {
                channel.confirmSelect();
                channel.basicPublish(
                        "",
                        from,
                        new AMQP.BasicProperties.Builder()
                                .headers(Map.of("h", value))
                                .build(),
                        "21".getBytes(UTF_8));
                return channel.waitForConfirms();
            });

            mqsh().run("move", from, to).assertFailed(6, "not text", "amqp://", "--lossy");

            // Only bytes look like text in the preview, so only there does the move get as far as that message.
            List<String> left = numbers(value instanceof byte[] ? 21 : 1, 21);
            await().atMost(Cli.PATIENCE).until(() -> amqp().ready(from) == left.size());
            assertThat(drain(from)).isEqualTo(left);
        }
    }

    @Test
    void aMessageThatLostAHeaderIsNotMistakenForALaterOne() {
        String from = newQueue();
        amqp().client(channel -> {
            channel.confirmSelect();
            channel.basicPublish(
                    "",
                    from,
                    new AMQP.BasicProperties.Builder()
                            .headers(Map.of("h", new byte[] {'x'}))
                            .build(),
                    "1".getBytes(UTF_8));
            channel.basicPublish("", from, null, "2".getBytes(UTF_8));
            return channel.waitForConfirms();
        });

        mqsh().run("move", from, newQueue()).assertFailed(6, "not text");

        await().atMost(Cli.PATIENCE).until(() -> amqp().ready(from) == 2);
        assertThat(drain(from)).isEqualTo(numbers(1, 2));
    }

    @Test
    void headersThatCannotBeCheckedNeedConsent() {
        String quorum = fill(amqp().queueWith("x-queue-type=quorum"), 2);
        String classic = queueOf(2);

        mqsh().run("dump", quorum, "--take").assertFailed(6, "quorum queue", "--lossy");
        blind().run("dump", classic, "--take").assertFailed(6, "--api", "--lossy");

        assertThat(mqsh().ok("dump", quorum, "--take", "--lossy").lines()).hasSize(2);
        assertThat(blind().ok("dump", classic, "--take", "--force").lines()).hasSize(2);
    }

    @Test
    void aFullQueueNeverGivesExitZero() {
        String full = amqp().queueWith("x-max-length=0", "x-overflow=reject-publish");
        mqsh().run("send", full, "x").assertFailed(8);
    }

    @Test
    void withoutTheApiWhatCannotBeKnownIsRefused() {
        String from = queueOf(3);
        String quorum = fill(amqp().queueWith("x-queue-type=quorum"), 2);

        blind().run("move", from, newQueue()).assertFailed(6, "--api", "--force");
        blind().run("receive", quorum, "--where", ".json == 2").assertFailed(6, "--api");
        blind().run("receive", newName()).assertFailed(4, "no queue");

        assertThat(blind().ok("receive", from, "--where", ".json == 2").lines()).containsExactly("2");
        assertThat(blind().ok("receive", from, "--all").lines()).containsExactly("1", "3");
        Outcome all = blind().ok("receive", quorum, "--all");
        assertThat(all.lines()).isEqualTo(numbers(1, 2));
        assertThat(all.err()).doesNotContain("taken for its end");
    }

    @Test
    void aPolicysLengthLimitCountsForAQueueThatIsYetToBeCreated() {
        String to = newName();
        policy("policies", to, "{\"max-length\": 2}");
        String from = queueOf(5);

        mqsh().run("move", from, to, "--create").assertFailed(6, "drops its oldest", "Moved 2");

        assertThat(drain(to)).isEqualTo(numbers(1, 2));
        assertThat(drain(from)).isEqualTo(numbers(3, 5));
    }

    @Test
    void aLoginThatMayOnlyReadTakesFromAQueueThatTheApiDescribes() {
        String queue = fill(amqp().queueWith("x-queue-type=quorum"), 30);
        String user = newName();
        api.call("PUT", "users/" + user, "{\"password\": \"p\", \"tags\": \"\"}");
        api.call(
                "PUT",
                "permissions/" + vhost + "/" + user,
                "{\"configure\": \"\", \"write\": \"\", \"read\": \"^" + queue + "$\"}");
        try {
            Cli reader = mqsh().on("stomp://" + user + ":p@127.0.0.1:" + rabbit.stompPort() + "/" + vhost)
                    .with("MQSH_API", api.url().replace("://", "://guest:guest@"));

            assertThat(reader.ok("receive", queue, "-n", "20", "-t", "60s").lines())
                    .isEqualTo(numbers(1, 20));
            assertThat(drain(queue)).isEqualTo(numbers(21, 30));
        } finally {
            api.call("DELETE", "users/" + user, null);
        }
    }
}
