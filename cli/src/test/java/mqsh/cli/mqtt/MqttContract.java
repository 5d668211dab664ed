package mqsh.cli.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.PUBLICATION_EXPIRY_INTERVAL;
import static mqsh.cli.mqtt.MqttServer.nameOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.contract.RequestReplyContract;
import mqsh.cli.contract.TopicContract;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Streams;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.testing.RawMqtt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The contract suites for topics, and what the one for queues asks, of a lasting session. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class MqttContract implements TopicContract, RequestReplyContract {
    MqttServer server;
    Path home;

    abstract MqttServer start() throws Exception;

    @BeforeAll
    void connect(@TempDir Path folder) throws Exception {
        home = folder;
        server = start();
    }

    @AfterAll
    void disconnect() {
        server.close();
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(server.url(server.port));
    }

    /** For the requests of the shared suite. */
    @Override
    public String newQueue() {
        return "topic://" + newName();
    }

    /** A topic has only what is retained. */
    @Override
    public List<String> drain(String topic) {
        return mqsh().run("receive", topic, "--timeout", "0").lines();
    }

    /** The line with the topic's session as its source. */
    String[] reading(String command, String topic, String... more) {
        server.awaitReturn(topic);
        return Stream.of(List.of(command), MqttServer.source(topic), List.of(more))
                .flatMap(List::stream)
                .toArray(String[]::new);
    }

    @Test
    void receivingOneOfFiveLeavesFourInOrder() {
        String topic = server.queueOf(numbers(1, 5));

        assertThat(mqsh().ok(reading("receive", topic, "-t", "60s")).lines()).containsExactly("1");
        assertThat(server.consumeAll(topic)).isEqualTo(numbers(2, 5));
    }

    @Test
    void aDurableSubscriptionKeepsWhatIsSentUntilItIsEnded() {
        String name = newName();
        String topic = "topic://" + name;
        mqsh().run("receive", topic, "--durable", name, "-t", "0").assertFailed(3);
        server.awaitReturn(topic);
        byte[] body = {0, (byte) 0xFF, '\n'};
        JsonNode result = mqsh().withInput(body).ok("send", topic, "-o", "json").json();

        assertThat(result.path("confirmed").asBoolean()).isTrue();
        assertThat(mqsh().ok(reading("receive", topic, "-o", "raw", "-t", "60s"))
                        .bytes())
                .isEqualTo(body);
        mqsh().ok("topic", "unsubscribe", name, "--force");
        mqsh().run("dump", topic, "--durable", name, "--take").assertFailed(4, "no session 'mqsh-" + name);
        mqsh().run("topic", "unsubscribe", name, "--force").assertFailed(4);
    }

    @Test
    void whatCannotBeWrittenIsNotTakenAndALookIsRefused() {
        String topic = server.queueOf(numbers(1, 3));

        mqsh().withOutput(out -> Streams.failing("No space left on device"))
                .run(reading("receive", topic, "-n", "3", "-t", "60s"))
                .assertFailed(70, "No space left");
        mqsh().run(reading("peek", topic)).assertFailed(7, "dump --take");
        mqsh().run(reading("dump", topic)).assertFailed(7, "dump --take");
        mqsh().run(reading("receive", topic, "--where", ".json == 2")).assertFailed(7, "filter");
        assertThat(server.consumeAll(topic)).isEqualTo(numbers(1, 3));
    }

    @Test
    void dumpReplayAndMoveKeepTheProperties() {
        MqttProperties sent = RawMqtt.number(PUBLICATION_EXPIRY_INTERVAL, 5000);
        Packets.put(sent, MqttProperties.PAYLOAD_FORMAT_INDICATOR, 1);
        Packets.put(sent, MqttProperties.CONTENT_TYPE, "text/plain");
        Packets.put(sent, MqttProperties.RESPONSE_TOPIC, "answers/a.b");
        sent.add(new MqttProperties.BinaryProperty(MqttProperties.CORRELATION_DATA, new byte[] {0, -1}));
        Stream.of("z=1", "a=€", "z=3")
                .forEach(pair -> sent.add(new MqttProperties.UserProperty(pair.substring(0, 1), pair.substring(2))));
        List<String> topics =
                Stream.generate(() -> server.queueOf(List.of())).limit(3).toList();
        try (RawMqtt sender = server.connect(RawMqtt.client(newName()))) {
            sender.publish(new Publication(nameOf(topics.get(0)), 1, false, sent, new byte[] {'x'}));
        }

        Outcome dump = mqsh().ok(reading("dump", topics.get(0), "--take", "-n", "1"));
        mqsh().withInput(dump.out()).ok("replay", "-", topics.get(1));
        mqsh().ok(reading("move", topics.get(1), topics.get(2), "-n", "1", "--force"));

        assertThat(dump.json().at("/properties/reply_to").asText()).isEqualTo("answers/a.b");
        assertThat(dump.json().at("/headers/a").asText()).isEqualTo("€");
        try (RawMqtt reader = server.resume(topics.get(2))) {
            MqttProperties got = reader.take().properties();
            assertThat(Packets.number(got, PUBLICATION_EXPIRY_INTERVAL, 0)).isBetween(4000L, 5000L);
            Packets.put(got, PUBLICATION_EXPIRY_INTERVAL, 5000);
            assertThat(shown(got)).isEqualTo(shown(sent));
        }
        assertThat(server.consumeAll(topics.get(0))).isEmpty();
        assertThat(server.consumeAll(topics.get(1))).isEmpty();
    }

    private static List<String> shown(MqttProperties properties) {
        return properties.listAll().stream()
                .map(property -> property.propertyId() + " "
                        + (property.value() instanceof byte[] bytes
                                ? Arrays.toString(bytes)
                                : property instanceof MqttProperties.UserProperties pairs
                                        ? pairs.value().stream()
                                                .map(pair -> pair.key + "=" + pair.value)
                                                .toList()
                                        : property.value()))
                .sorted()
                .toList();
    }

    @Test
    void aRetainedMessageIsThereForALaterReaderButIsNoArrival() {
        String topic = "topic://" + newName() + "/state";
        try (Cli.Running live = mqsh().start("subscribe", topic, "-n", "1").awaitListening()) {
            mqsh().ok("send", topic, "on", "--retain");
            assertThat(live.finish().assertOk().lines()).containsExactly("on");
        }

        JsonNode message =
                mqsh().ok("receive", topic, "-o", "json", "-t", "60s").json();
        assertThat(message.path("routing_key").asText()).isEqualTo(nameOf(topic));
        assertThat(message.at("/protocol_fields/mqtt/retain").asBoolean()).isTrue();
        mqsh().ok("expect", topic, "--none", "-t", "0");
    }

    @Test
    void verboseShowsThePacketsWithoutSecrets() {
        String topic = newName();

        Outcome sent =
                mqsh().ok("send", "topic://" + topic, "hi", "-H", "tenant=a", "-H", "who=Bearer hunter2", "--verbose");

        assertThat(sent.err())
                .contains(
                        "> CONNECT version:5",
                        "< CONNACK reason:success",
                        "> PUBLISH id:1 topic:" + topic + " qos:1",
                        "tenant:a",
                        "who:***",
                        "| hi",
                        "< PUBACK id:1")
                .doesNotContain("hunter2");
    }

    @Test
    void aRefusalIsExitSix() throws Exception {
        mqsh().run("send", server.refusingTopic(), "x", "--count", "20").assertFailed(6, "refused the message");
    }

    @Test
    void noOtherClientsSessionIsTakenOver() {
        String name = newName();
        try (RawMqtt application = server.connect(RawMqtt.lasting(name, 600)).subscribe(name)) {
            mqsh().run("receive", "topic://" + name, "--client-id", name).assertFailed(6, "would disconnect");
            try (Cli.Running own = mqsh().start("subscribe", "topic://" + name, "--durable", name, "-n", "1")
                    .awaitListening()) {
                mqsh().run("receive", "topic://" + name, "--durable", name).assertFailed(6, "another mqsh command");
                mqsh().ok("send", "topic://" + name, "for both");

                assertThat(own.finish().assertOk().lines()).containsExactly("for both");
            }
            assertThat(application.takeText()).isEqualTo("for both");
        }
    }
}
