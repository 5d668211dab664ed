package mqsh.server;

import static io.netty.handler.codec.mqtt.MqttMessageType.DISCONNECT;
import static io.netty.handler.codec.mqtt.MqttMessageType.PUBACK;
import static io.netty.handler.codec.mqtt.MqttProperties.PUBLICATION_EXPIRY_INTERVAL;
import static mqsh.testing.Clients.utf8;
import static mqsh.testing.RawMqtt.client;
import static mqsh.testing.RawMqtt.lasting;
import static mqsh.testing.RawMqtt.number;
import static mqsh.testing.RawMqtt.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import mqsh.broker.service.BrokerLimits;
import mqsh.broker.session.Faults;
import mqsh.model.FieldTable;
import mqsh.mqtt.PacketCodec.Packet;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;
import mqsh.mqtt.UserProperties;
import mqsh.testing.ApiClient;
import mqsh.testing.RawMqtt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What RabbitMQ cannot show: restarts, the clock, faults and limits. {@link MqttParityIT} has the rest. */
class MqttTest extends BrokerFixture {
    private final List<RawMqtt> clients = new ArrayList<>();

    @TempDir
    Path data;

    @Override
    void start(BrokerBuilder builder) throws Exception {
        super.start(builder.listen(Protocol.MQTT, 0));
    }

    private RawMqtt connect(MqttMessageBuilders.ConnectBuilder connect) {
        clients.add(new RawMqtt(broker.port(Protocol.MQTT), connect));
        return clients.get(clients.size() - 1);
    }

    @AfterEach
    void noInternalError() {
        clients.forEach(RawMqtt::close);
        assertThat(notices).noneMatch(notice -> notice.startsWith("internal error"));
    }

    private static Publication retained(String topic, String body, MqttProperties properties) {
        return new Publication(topic, 1, true, properties, utf8(body));
    }

    private static Publication retained(String topic, String body) {
        return text(topic, body).withFlags(1, true);
    }

    private static MqttMessageBuilders.ConnectBuilder withWill(MqttMessageBuilders.ConnectBuilder connect, int delay) {
        return connect.willFlag(true)
                .willTopic("will")
                .willMessage(utf8("gone"))
                .willProperties(number(MqttProperties.WILL_DELAY_INTERVAL, delay));
    }

    private boolean hasQueue(String name) {
        return broker.call(node -> node.virtualHost("/").queues().find(name) != null);
    }

    private void strike(Faults.Kind kind, long delayMillis) {
        broker.run(node -> node.faults().set(kind, new Faults.Rule(1, null, delayMillis)));
    }

    private static void eventually(BooleanSupplier condition) {
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(condition::getAsBoolean);
    }

    @Test
    void sessionsRetainedMessagesAndDelayedWillsSurviveARestart() throws Exception {
        start(EmbeddedBroker.builder().dataDirectory(data));
        RawMqtt sender = connect(client("sender"));
        RawMqtt away = connect(lasting("away", 600)).subscribe("a/#").subscribe("will");
        MqttProperties repeated = new MqttProperties();
        repeated.add(new MqttProperties.UserProperty("k", "1"));
        repeated.add(new MqttProperties.UserProperty("k", "2"));
        sender.publish(new Publication("a/1", 1, false, repeated, utf8("held")));
        away.hear();
        away.leave();
        sender.publish("a/2", "waited");
        List.of(retained("r", "old"), retained("r", "new"), retained("cleared", "x"), retained("cleared", ""))
                .forEach(sender::publish);
        connect(withWill(lasting("testator", 600), 30));

        broker.close();
        start(EmbeddedBroker.builder().dataDirectory(data));
        RawMqtt back = connect(lasting("away", 600));
        Packet held = back.hear();

        assertThat(back.connack.variableHeader().isSessionPresent()).isTrue();
        assertThat(held.message().fixedHeader().isDup()).isTrue();
        assertThat(held.publication().properties().getProperties(MqttProperties.USER_PROPERTY))
                .isEqualTo(repeated.getProperties(MqttProperties.USER_PROPERTY));
        assertThat(back.takeText()).isEqualTo("waited");
        assertThat(back.subscribe("cleared").subscribe("r").takeText()).isEqualTo("new");
        advance(Duration.ofSeconds(30));
        assertThat(back.takeText()).isEqualTo("gone");
    }

    @Test
    void aVirtualHostTakesItsRetainedMessagesWithIt() throws Exception {
        start(EmbeddedBroker.builder().dataDirectory(data));
        connect(client("sender")).publish(retained("r", "x"));
        broker.run(node -> {
            node.deleteVirtualHost("/");
            node.putVirtualHost("/");
        });
        broker.close();
        broker = EmbeddedBroker.builder().dataDirectory(data).start();

        boolean kept = broker.call(node -> node.virtualHost("/").retained().has("r"));
        assertThat(kept).isFalse();
    }

    @Test
    void messagesAndSessionsExpireOnTheBrokersClock() throws Exception {
        start(EmbeddedBroker.builder());
        connect(lasting("brief", 600)).subscribe("x").leave();
        connect(lasting("brief", 20)).leave();
        connect(lasting("away", 600)).subscribe("a").leave();
        RawMqtt sender = connect(client("sender"));
        sender.publish(retained("r", "expired", number(PUBLICATION_EXPIRY_INTERVAL, 30)));
        sender.publish(new Publication("a", 1, false, number(PUBLICATION_EXPIRY_INTERVAL, 30), utf8("expired")));
        sender.publish(new Publication("a", 1, false, number(PUBLICATION_EXPIRY_INTERVAL, 100), utf8("left")));

        broker.run(node -> node.faults().advanceClock(40_000));
        RawMqtt back = connect(lasting("away", 600)).subscribe("r");

        assertThat(Packets.number(back.take().properties(), PUBLICATION_EXPIRY_INTERVAL, 0))
                .isEqualTo(60);
        sender.publish("r", "live");
        assertThat(back.takeText()).isEqualTo("live");
        assertThat(hasQueue("mqtt-subscription-briefqos1")).isFalse();
    }

    @Test
    void faultsStrikeMqttToo() throws Exception {
        start(EmbeddedBroker.builder());
        RawMqtt reader = connect(client("reader")).subscribe("t");
        RawMqtt sender = connect(client("sender"));

        strike(Faults.Kind.NACK, 0);
        assertThat(sender.publish(retained("t", "refused"))).isEqualTo(Reason.QUOTA_EXCEEDED.code());
        strike(Faults.Kind.DUPLICATE, 0);
        sender.publish("t", "twice");
        strike(Faults.Kind.DELAY, 5000);
        sender.post(text("t", "late"));
        sender.settle();
        connect(client("other")).publish("t", "overtakes");
        advance(Duration.ofSeconds(5));
        sender.await(PUBACK);
        assertThat(reader.takeUntil("late")).containsExactly("twice", "twice", "overtakes");

        broker.run(node -> node.faults().block(Faults.UNTIL_CLEARED));
        sender.post(text("t", "blocked"));
        eventually(() -> broker.call(node -> node.findClient("/", "sender").isBlocked()));
        broker.run(node -> node.faults().clear());
        assertThat(reader.subscribe("t").takeText()).isEqualTo("blocked");

        connect(lasting("watcher", 600)).subscribe("will").leave();
        RawMqtt dropped = connect(withWill(client("dropped"), 0));
        broker.run(node -> node.faults().dropConnections());
        assertThat(Packets.reasonOf(dropped.await(DISCONNECT))).isEqualTo(Reason.ADMINISTRATIVE_ACTION.code());
        assertThat(connect(lasting("watcher", 600)).takeText()).isEqualTo("gone");
    }

    @Test
    void beforeMqtt5ARefusedMessageGetsNoPuback() throws Exception {
        start(EmbeddedBroker.builder());
        RawMqtt sender = connect(client("old").protocolVersion(MqttVersion.MQTT_3_1_1));
        strike(Faults.Kind.NACK, 0);
        sender.post(text("t", "refused"));
        sender.post(text("t", "taken"));

        assertThat(Packets.idOf(sender.await(PUBACK))).isEqualTo(2);
    }

    @Test
    void aRetainedMessageCanBeClearedDuringAnAlarm() throws Exception {
        start(EmbeddedBroker.builder());
        RawMqtt sender = connect(client("sender"));
        sender.publish(retained("r", "x"));
        broker.run(node -> node.faults().block(Faults.UNTIL_CLEARED));

        assertThat(sender.publish(retained("r", ""))).isEqualTo(Reason.NO_MATCHING_SUBSCRIBERS.code());
    }

    @Test
    void tapsAndListingsShowMqtt() throws Exception {
        start(EmbeddedBroker.builder());
        List<String> tapped = new CopyOnWriteArrayList<>();
        broker.run(node -> node.virtualHost("/")
                .taps()
                .add(
                        "amq.topic",
                        List.of("a.#"),
                        seen -> tapped.add(seen.message().routingKey())));
        connect(client("shown")).subscribe("a/+").publish("a/b", "x");
        ApiClient api = new ApiClient(broker.address(Protocol.HTTP), "guest", "guest");

        assertThat(tapped).containsExactly("a.b");
        assertThat(api.call("GET", "connections", null))
                .filteredOn(row -> row.path("client_id").asText().equals("shown"))
                .extracting(row -> row.path("protocol").asText())
                .containsExactly("MQTT 5-0");
        JsonNode binding =
                api.call("GET", "exchanges/%2F/amq.topic/bindings/source", null).get(0);
        assertThat(binding.path("destination").asText()).isEqualTo("mqtt-subscription-shownqos1");
        assertThat(binding.path("routing_key").asText()).isEqualTo("a.*");
        api.call("GET", "health/checks/protocol-listener/mqtt", null);
        assertThat(api.call("GET", "consumers", null)).hasSize(1);
    }

    @Test
    void aConnectionIsNoChannel() throws Exception {
        start(EmbeddedBroker.builder());
        ApiClient api = new ApiClient(broker.address(Protocol.HTTP), "guest", "guest");
        int channels = api.call("GET", "channels", null).size();
        api.call("PUT", "user-limits/guest/max-channels", "{\"value\": 0}");

        assertThat(connect(client("device")).publish("t", "x")).isEqualTo(Reason.NO_MATCHING_SUBSCRIBERS.code());
        assertThat(api.call("GET", "channels", null)).hasSize(channels);
    }

    @Test
    void aBusyClientsWindowWidensWithinItsReceiveMaximum() throws Exception {
        start(EmbeddedBroker.builder());
        RawMqtt reader = connect(client("busy").properties(number(MqttProperties.RECEIVE_MAXIMUM, 50)))
                .subscribe("t");
        List<String> bodies = IntStream.range(0, 1200).mapToObj(String::valueOf).toList();
        connect(client("sender")).publishAll("t", bodies);
        IntSupplier held = () -> broker.call(node -> node.virtualHost("/")
                .queues()
                .find("mqtt-subscription-busyqos1")
                .counts()
                .unacknowledged());

        assertThat(held.getAsInt()).isEqualTo(10);
        assertThat(reader.takeUntil("999")).isEqualTo(bodies.subList(0, 999));
        reader.settle();
        eventually(() -> held.getAsInt() >= 40);
        assertThat(held.getAsInt()).isLessThanOrEqualTo(50);
        assertThat(reader.takeUntil("1199")).isEqualTo(bodies.subList(1000, 1199));
    }

    @Test
    void aLargeBodyArrivesWhole() throws Exception {
        start(EmbeddedBroker.builder());
        byte[] body = new byte[3 << 20];
        new Random(1).nextBytes(body);
        RawMqtt reader = connect(client("reader")).subscribe("t");
        connect(client("sender")).publish(new Publication("t", 1, false, MqttProperties.NO_PROPERTIES, body));

        assertThat(reader.take().body()).isEqualTo(body);
    }

    @Test
    void whatMqttCannotCarryIsLeftOutOfAMessageThatStillArrives() throws Exception {
        start(EmbeddedBroker.builder());
        RawMqtt reader = connect(client("reader")).subscribe("#");
        Map<String, Object> headers = Map.of("n\0", "x", "nul", "\0", "long", "x".repeat(70_000), "kept", 1.5);

        channel.basicPublish(
                "amq.topic",
                "a.*.#\0",
                persistent().headers(headers).contentType("\0").build(),
                utf8("x"));
        Publication arrived = reader.take();

        assertThat(arrived.topic()).isEqualTo("a/+/#\0");
        assertThat(arrived.properties().listAll()).hasSize(1);
        assertThat(UserProperties.asHeaders(arrived.properties()).toString())
                .isEqualTo("{kept=1.50000000000000000000e+00}");
    }

    @Test
    void moreRetainedBytesThanASocketHoldsAllArrive() throws Exception {
        start(EmbeddedBroker.builder().dataDirectory(data));
        RawMqtt client = connect(lasting("reader", 600));
        client.publish(retained("r", "x".repeat(1 << 20)));
        MqttMessageBuilders.SubscribeBuilder request =
                MqttMessageBuilders.subscribe().messageId(9);
        IntStream.range(0, 20).forEach(i -> request.addSubscription(MqttQoS.AT_LEAST_ONCE, "r"));

        client.send(request.build());
        client.await(MqttMessageType.SUBACK);
        IntStream.range(0, 20).forEach(i -> assertThat(client.take().body()).hasSize(1 << 20));
        client.settle();
    }

    @Test
    void whatIsPastALimitIsRefusedWithItsReason() throws Exception {
        start(EmbeddedBroker.builder().limits(new BrokerLimits(64 << 20, 1 << 20)));
        RawMqtt large = connect(client("large"));
        large.send(new byte[] {0x30, (byte) 0x80, (byte) 0x80, (byte) 0x80, 0x01});
        RawMqtt topic = connect(client("topic"));
        topic.post(text("t".repeat(256), ""));
        RawMqtt properties = connect(client("properties"));
        MqttProperties many = new MqttProperties();
        for (int i = 0; i < 20_000; i++) {
            many.add(new MqttProperties.UserProperty("", ""));
        }
        properties.post(new Publication("t", 1, false, many, new byte[0]));

        assertThat(List.of(large, topic, properties))
                .extracting(refused -> Packets.reasonOf(refused.await(DISCONNECT)))
                .containsExactly(0x95, 0x90, 0x95);
        assertThat(codeFor(client("i".repeat(233)))).isZero();
        assertThat(codeFor(client("i".repeat(234)))).isEqualTo(Reason.CLIENT_IDENTIFIER_NOT_VALID.code());
        broker.run(node -> node.vhostLimits()
                .put("/", FieldTable.builder().put("max-connections", 0).build()));
        assertThat(codeFor(client("one too many"))).isEqualTo(Reason.QUOTA_EXCEEDED.code());
    }

    private int codeFor(MqttMessageBuilders.ConnectBuilder connect) {
        return connect(connect).connack.variableHeader().connectReturnCode().byteValue() & 0xFF;
    }

    @Test
    void aSilentClientIsDroppedAndItsWillIsPublished() throws Exception {
        start(EmbeddedBroker.builder());
        RawMqtt watcher = connect(client("watcher")).subscribe("will");
        RawMqtt silent = connect(withWill(client("silent"), 0).keepAlive(1));

        assertThat(Packets.reasonOf(silent.await(DISCONNECT))).isEqualTo(Reason.KEEP_ALIVE_TIMEOUT.code());
        assertThat(watcher.takeText()).isEqualTo("gone");
    }
}
