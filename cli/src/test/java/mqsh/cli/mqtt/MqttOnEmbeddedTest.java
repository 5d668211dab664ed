package mqsh.cli.mqtt;

import static mqsh.cli.mqtt.MqttServer.nameOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.mqtt.Publication;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.RawMqtt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The contract, and what is the driver's own doing whatever the broker. */
class MqttOnEmbeddedTest extends MqttContract {
    private EmbeddedBroker broker;

    @Override
    MqttServer start() throws Exception {
        broker = EmbeddedBroker.builder().listen(Protocol.MQTT, 0).start();
        return MqttServer.withQueues(broker.port(Protocol.MQTT), "", broker.amqpUrl(), broker::close);
    }

    private Cli with(String query) {
        return mqsh().on(server.url(server.port) + "?" + query);
    }

    private Cli amqp() {
        return mqsh().on(broker.amqpUrl(), broker.apiUrl());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            send orders x                        | 7 | Write topic://orders
            send -e amq.topic -k a x             | 7 | topics only
            send topic://a/+ x                   | 2 | wildcards
            subscribe topic://a/#/b              | 2 | no topic filter
            send topic://a x --priority 5        | 7 | the property priority
            send topic://a x -H n:json=[1]       | 7 | cannot carry the header
            receive topic://$share/g/a -w .json  | 7 | what a filter turns down
            receive topic://a --all              | 2 | no messages wait
            send topic://a x --vhost nowhere     | 6 | is a virtual host
            queue list                           | 7 | cannot
            """)
    void whatMqttCannotDoIsExplained(String line, int status, String words) {
        mqsh().run(line.split(" ")).assertFailed(status, words);
    }

    @Test
    void aUrlsFaultsAreNamed() {
        with("clean=true").run("wait").assertFailed(2, "clientId=ID");
        mqsh().on("mqtt://127.0.0.1:" + server.port + "/a/b").run("wait").assertFailed(2, "topic://a/b");
        mqsh().on("mqtt://guest:s3cret@127.0.0.1:" + server.port)
                .run("wait")
                .assertFailed(6, "bad user name or password");
        mqsh().on("mqtt://127.0.0.1:" + broker.port(Protocol.AMQP))
                .run("send", "topic://a", "x")
                .assertFailed(5);
    }

    @Test
    void aDryRunSendsNothingAndFailsWhereTheRealRunWould() {
        String topic = server.queueOf(List.of());
        String from = newName();
        String url = server.url(server.port);
        amqp().ok("send", from, "plain", "--create");
        amqp().ok("send", from, "urgent", "--priority", "5");

        assertThat(amqp().ok("copy", from, topic, "--to-url", url, "--force", "--dry-run")
                        .err())
                .contains("Would copy 2 messages");
        amqp().run("copy", from, topic, "--to-url", url, "--dry-run").assertFailed(7, "the property priority");
        amqp().run("copy", from, "topic://a/#", "--to-url", url, "--dry-run").assertFailed(2, "wildcards");
        amqp().run("move", from, topic, "--to-url", url, "--dry-run").assertFailed(6, "--force");

        assertThat(server.consumeAll(topic)).isEmpty();
    }

    @Test
    void aBacklogEndsOnSilenceAndSaysSo() {
        String topic = server.queueOf(numbers(1, 25));
        String queue = newName();

        Outcome moved = mqsh().ok(reading(
                "move", topic, queue, "--create", "--to-url", broker.amqpUrl(), "--to-api", broker.apiUrl()));

        assertThat(moved.err()).contains("Moved 25 messages", "does not say whether more messages wait");
        assertThat(amqp().ok("receive", queue, "--all").lines()).isEqualTo(numbers(1, 25));
        assertThat(server.consumeAll(topic)).isEmpty();
    }

    @Test
    void aBacklogEndsOnATopicThatIsNeverQuiet() {
        String topic = server.queueOf(numbers(1, 500));
        try (Cli.Running device = mqsh().start("send", topic, "live", "-n", "100000", "--rate", "5")) {
            Outcome all = mqsh().ok(reading("receive", topic, "--all"));

            assertThat(all.lines()).startsWith(numbers(1, 500).toArray(String[]::new));
            assertThat(all.err()).contains("does not say whether more messages wait");
            assertThat(device.hasEnded()).isFalse();
        }
    }

    @Test
    void aMoveIsRefusedWhereItCouldLoseOrNeverEnd() {
        String topic = server.queueOf(numbers(1, 2));
        String queue = newName();
        amqp().ok("send", queue, "x", "--create", "-H", "n:int=5");
        String url = server.url(server.port);

        mqsh().run(reading("move", topic, "topic://elsewhere")).assertFailed(6, "--force");
        mqsh().run("move", "topic://#", "topic://b", "--durable", nameOf(topic), "--force")
                .assertFailed(6, "without end");
        amqp().run("copy", queue, topic, "--to-url", url).assertFailed(7, "the type of the header 'n'");
        amqp().run("move", queue, "-e", "amq.topic", "--to-url", url).assertFailed(6, "--force");
        mqsh().run("receive", "topic://other", "--durable", nameOf(topic), "-t", "60s")
                .assertFailed(6, "It was left");

        assertThat(server.consumeAll(topic)).isEqualTo(numbers(1, 2));
        assertThat(amqp().ok("receive", queue).lines()).containsExactly("x");
    }

    @Test
    void aMoveToAnotherProtocolStopsAtWhatOnlyMqttCarries() {
        String topic = server.queueOf(List.of());
        MqttProperties repeated = new MqttProperties();
        List.of("1", "2").forEach(value -> repeated.add(new MqttProperties.UserProperty("k", value)));
        try (RawMqtt sender = server.connect(RawMqtt.client(newName()))) {
            sender.publish(new Publication(nameOf(topic), 1, false, repeated, new byte[] {'x'}));
        }

        mqsh().run(reading(
                        "move",
                        topic,
                        newName(),
                        "--create",
                        "--to-url",
                        broker.amqpUrl(),
                        "--to-api",
                        broker.apiUrl()))
                .assertFailed(7, "a user property whose name repeats");
        assertThat(server.consumeAll(topic)).containsExactly("x");
    }

    @Test
    void aRecordingGoesBackToItsTopicsAtQos1() {
        String topic = server.queueOf(List.of());
        String line = "{\"exchange\":\"\",\"routing_key\":\"" + nameOf(topic) + "\",\"body\":\"x\"}\n";

        JsonNode result = mqsh().withInput(line)
                .ok("replay", "-", "--original-route", "-o", "json")
                .json();

        assertThat(result.path("confirmed").asBoolean()).isTrue();
        try (RawMqtt reader = server.resume(topic)) {
            assertThat(reader.take().qos()).isOne();
        }
    }

    @Test
    void transientMessagesAreUnconfirmedAndThoseNotTakenAreSaved() throws IOException {
        String topic = server.queueOf(List.of());

        JsonNode result = mqsh().ok("send", topic, "x", "--transient", "-n", "3", "-o", "json")
                .json();
        Outcome one = mqsh().ok(reading("receive", topic, "-t", "60s"));

        assertThat(result.path("confirmed").asBoolean()).isFalse();
        assertThat(one.lines()).containsExactly("x");
        assertThat(one.err()).contains("also sent 2 messages at QoS 0");
        assertThat(saved(one)).hasSize(2).allMatch(line -> line.contains("\"body\":\"x\""));
    }

    @Test
    void aTransientMessageOfAnotherTopicIsSavedAndNotShown() throws IOException {
        String topic = server.queueOf(List.of());
        mqsh().ok("send", topic, "x", "--transient");
        String[] other = reading("receive", topic, "--all");
        other[1] = "topic://elsewhere";

        Outcome none = mqsh().run(other);

        assertThat(none.lines()).isEmpty();
        assertThat(saved(none)).hasSize(1);
    }

    private static List<String> saved(Outcome outcome) throws IOException {
        return Files.readAllLines(Path.of(outcome.err().replaceAll("(?s).* saved in (\\S+).*", "$1")));
    }

    @Test
    void theUrlsIdentifierServesRequestsAndSparesItsSession() {
        String name = newName();
        String topic = "topic://" + name;
        try (Cli.Running service = mqsh().start("reply", topic, "pong").awaitListening()) {
            assertThat(with("clientId=" + name)
                            .ok("request", topic, "ping", "-t", "60s")
                            .lines())
                    .containsExactly("pong");
        }

        String held = server.queueOf(numbers(1, 2));
        Cli asOwner = with("clientId=mqsh-" + nameOf(held));
        asOwner.ok("send", topic, "x");
        asOwner.run("receive", held).assertFailed(6, "has a persistent session");
        assertThat(server.consumeAll(held)).isEqualTo(numbers(1, 2));
    }

    @Test
    void aReaderWhoseSessionIsTakenOverDoesNotTakeItBack() {
        String topic = server.queueOf(List.of());
        try (Cli.Running reader = mqsh().start(reading("subscribe", topic)).awaitListening();
                RawMqtt rival = server.connect(RawMqtt.lasting("mqsh-" + nameOf(topic), 600))) {
            reader.finish().assertFailed(6, "session taken over");
            rival.settle();
        }
    }

    @Test
    void mqtt311CarriesBodiesAlone() {
        String topic = server.queueOf(List.of());
        Cli old = with("version=3.1.1");

        old.run("send", topic, "x", "-H", "a=b").assertFailed(7, "MQTT 3.1.1");
        old.ok("send", topic, "plain");
        assertThat(old.ok(reading("receive", topic, "-t", "60s")).lines()).containsExactly("plain");
        assertThat(server.consumeAll(topic)).isEmpty();
    }

    @Test
    void routeAndTapSeeMqttsSubscriptions() {
        String name = nameOf(server.queueOf(List.of()));

        assertThat(amqp().ok("route", "-e", "amq.topic", "-k", name, "-o", "json")
                        .json()
                        .path("queues"))
                .extracting(JsonNode::asText)
                .contains("mqtt-subscription-mqsh-" + name + "qos1");
        try (Cli.Running tap =
                amqp().start("tap", "amq.topic", "-k", name, "-n", "1").awaitListening()) {
            mqsh().ok("send", "topic://" + name, "seen");
            assertThat(tap.finish().assertOk().lines()).containsExactly("seen");
        }
    }

    @Test
    void serveGivesACommandItsUrl() {
        Outcome served = Cli.in(home).ok("serve", "--", "sh", "-c", "echo $MQTT_URL > url");

        assertThat(home.resolve("url")).as(served.err()).content().matches("mqtt://guest:guest@127.0.0.1:\\d+\n");
    }
}
