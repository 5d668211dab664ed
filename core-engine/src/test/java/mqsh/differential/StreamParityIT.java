package mqsh.differential;

import static mqsh.testing.Clients.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.testing.Clients;
import mqsh.testing.RabbitMq;
import mqsh.testing.RawStomp;
import mqsh.testing.StreamReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams on RabbitMQ 4.3 and on the embedded broker. Each message is confirmed alone, so RabbitMQ's chunks hold one. */
class StreamParityIT {
    private static final String OFFSET = "x-stream-offset";
    private static final String FILTER = "x-stream-filter";

    private record Side(String url, int stompPort, String vhost, Player player) {}

    private interface Scenario {
        Object on(Side side, Channel channel) throws Exception;
    }

    private static EmbeddedBroker broker;
    private static Side real;
    private static Side embedded;
    private static int markers;

    @BeforeAll
    static void start() throws Exception {
        RabbitMq rabbit = RabbitMq.node();
        String vhost = rabbit.api().createVhost();
        broker = EmbeddedBroker.start();
        real = new Side(rabbit.amqpUrl(vhost), rabbit.stompPort(), vhost, new Player(rabbit.amqpUrl(vhost)));
        embedded = new Side(broker.amqpUrl(), broker.port(Protocol.STOMP), "/", new Player(broker.amqpUrl()));
        compare((side, channel) -> {
            channel.queueDeclare("s", true, false, false, StreamReader.STREAM);
            channel.queueDeclare("q", true, false, false, null);
            channel.queueBind("s", "amq.topic", "#");
            for (String colour : List.of("red", "blue", "", "red")) {
                Map<String, Object> headers = colour.isEmpty() ? null : Map.of("x-stream-filter-value", colour);
                put(
                        channel,
                        "",
                        "s",
                        new AMQP.BasicProperties.Builder().headers(headers).build(),
                        colour);
            }
            return "filled";
        });
    }

    @AfterAll
    static void stop() {
        real.player().close();
        embedded.player().close();
        broker.close();
        RabbitMq.node().api().deleteVhost(real.vhost());
    }

    static Stream<Map<String, Object>> readings() {
        Stream<Object> offsets = Stream.of(
                "first",
                "last",
                "next",
                0,
                2L,
                (short) 3,
                -7,
                "1h",
                "1Y",
                Date.from(Instant.ofEpochMilli(1000)),
                Date.from(Instant.ofEpochMilli(4_000_000_000_000L)),
                "0s",
                "5",
                "soon");
        return Stream.concat(
                offsets.map(offset -> Map.of(OFFSET, offset)),
                Stream.of(
                        Map.of(),
                        Map.of(OFFSET, 0, FILTER, "red"),
                        Map.of(OFFSET, 0, FILTER, List.of("red", "blue")),
                        Map.of(OFFSET, 0, FILTER, "red", "x-stream-match-unfiltered", true),
                        Map.of("x-priority", 1),
                        Map.of("x-consumer-timeout", 60_000)));
    }

    @ParameterizedTest
    @MethodSource("readings")
    void aReaderBeginsAtTheSamePlace(Map<String, Object> arguments) throws Exception {
        String marker = "end " + ++markers;
        compare((side, channel) -> readToEnd(channel, new StreamReader(channel, "s", 3, arguments), marker));
    }

    @Test
    void propertiesAndHeadersComeBackAlike() throws Exception {
        AMQP.BasicProperties everything = new AMQP.BasicProperties(
                "text/plain",
                "gzip",
                Map.of(
                        "n",
                        1,
                        "text",
                        "t",
                        "table",
                        Map.of("k", 1),
                        "list",
                        List.of(1),
                        "x-table",
                        Map.of("k", 1L),
                        "CC",
                        List.of("other"),
                        "BCC",
                        List.of("hidden"),
                        OFFSET,
                        77,
                        "x-exchange",
                        "mine"),
                2,
                3,
                "correlation",
                "reply",
                "1",
                "id",
                Date.from(Instant.ofEpochMilli(5000)),
                "type",
                "guest",
                "app",
                "cluster");
        compare((side, channel) -> {
            StreamReader reader = StreamReader.from(channel, "s", "next");
            put(channel, "amq.topic", "a.b", everything, "everything");
            put(channel, "", "s", null, "");
            channel.queueDeclare(
                    "dying", true, false, false, Map.of("x-message-ttl", 0, "x-dead-letter-exchange", "amq.topic"));
            put(channel, "", "dying", null, "dead");
            return List.of(describe(reader.next()), describe(reader.next()), describe(reader.next()));
        });
    }

    @Test
    void anySettlementOnlyMakesRoom() throws Exception {
        compare((side, channel) -> {
            StreamReader reader = new StreamReader(channel, "s", 1, Map.of(OFFSET, 0));
            List<String> seen = new ArrayList<>(List.of(describe(reader.nextUnsettled())));
            channel.basicNack(1, false, true);
            seen.add(describe(reader.nextUnsettled()));
            channel.basicReject(2, false);
            seen.add(describe(reader.nextUnsettled()));
            channel.basicRecover(true);
            seen.add(describe(reader.nextUnsettled()));
            return seen + " consumers " + channel.consumerCount("s");
        });
    }

    @TestFactory
    Stream<DynamicTest> refusalsAreTheSame() {
        Map<String, Player.Action> cases = new LinkedHashMap<>();
        cases.put("get", c -> c.basicGet("s", false));
        cases.put("purge", c -> c.queuePurge("s"));
        cases.put("no prefetch", c -> c.basicConsume("s", false, "tag", c.getDefaultConsumer()));
        cases.put("auto-ack", c -> {
            c.basicQos(1);
            return c.basicConsume("s", true, "tag", c.getDefaultConsumer());
        });
        cases.put("an offset on a classic queue", c -> StreamReader.from(c, "q", "first"));
        cases.put("server-named", c -> c.queueDeclare("", true, false, false, StreamReader.STREAM));
        cases.put("not durable", c -> c.queueDeclare("n", false, true, false, StreamReader.STREAM));
        cases.put("exclusive", c -> c.queueDeclare("n", true, true, false, StreamReader.STREAM));
        cases.put("auto-delete", c -> c.queueDeclare("n", true, false, true, StreamReader.STREAM));
        cases.put("as another type", c -> c.queueDeclare("s", true, false, false, null));
        Map.<String, Object>of(
                        "x-message-ttl",
                        5,
                        "x-max-length",
                        5,
                        "x-dead-letter-exchange",
                        "x",
                        "x-max-age",
                        "5",
                        "x-consumer-timeout",
                        5)
                .forEach((name, value) -> cases.put(
                        name,
                        c -> c.queueDeclare("n", true, false, false, Map.of("x-queue-type", "stream", name, value))));
        return cases.entrySet().stream()
                .map(each -> dynamicTest(
                        each.getKey(),
                        () -> assertThat(compare(
                                        (side, channel) -> each.getValue().on(channel)))
                                .matches("channel 406|connection 540")));
    }

    @Test
    void aDeletionIgnoresItsConditionsAndCountsNothing() throws Exception {
        compare((side, channel) -> {
            channel.queueDeclare("gone", true, false, false, StreamReader.STREAM);
            put(channel, "", "gone", null, "m");
            return channel.queueDelete("gone", true, true);
        });
    }

    /** The brokers count bytes differently, and RabbitMQ skips an offset between segments. */
    @Test
    void retentionKeepsTheNewestSegments() throws Exception {
        compare((side, channel) -> {
            channel.queueDeclare(
                    "kept",
                    true,
                    false,
                    false,
                    Map.of(
                            "x-queue-type",
                            "stream",
                            "x-max-length-bytes",
                            30_000,
                            "x-stream-max-segment-size-bytes",
                            10_000));
            for (int i = 10; i < 70; i++) {
                put(channel, "", "kept", null, i + "x".repeat(1000));
            }
            // RabbitMQ trims in the background.
            int oldest = await().atMost(Duration.ofMinutes(3))
                    .ignoreExceptions()
                    .until(() -> oldest(side), number -> number >= 30);
            assertThat(oldest).isLessThanOrEqualTo(55);
            return "trimmed";
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"first", "last", "next", "offset=2", "timestamp=1", "first\nx-stream-filter:red,blue"})
    void aStompReaderBeginsAtTheSamePlace(String offset) throws Exception {
        String marker = "end " + ++markers;
        compare((side, channel) -> {
            try (RawStomp stomp = new RawStomp(side.stompPort())) {
                stomp.connect("login:guest", "passcode:guest", "host:" + side.vhost());
                stomp.send(
                        "SUBSCRIBE",
                        "",
                        "id:1",
                        "destination:/amq/queue/s",
                        "ack:client",
                        "prefetch-count:1000",
                        OFFSET + ":" + offset);
                stomp.send("SEND", marker, "destination:/amq/queue/s", "x-stream-filter-value:red");
                List<String> seen = new ArrayList<>();
                for (String body = ""; !body.equals(marker); ) {
                    Frame frame = stomp.next(Command.MESSAGE);
                    body = Clients.text(frame.body());
                    seen.add(frame.header(OFFSET) + " " + body);
                }
                return seen;
            }
        });
    }

    private static int oldest(Side side) throws Exception {
        try (Connection connection = Clients.connect(side.url())) {
            Delivery first =
                    new StreamReader(connection.createChannel(), "kept", 1, Map.of(OFFSET, "first")).nextUnsettled();
            return Integer.parseInt(Clients.text(first.getBody()).substring(0, 2));
        }
    }

    private static List<String> readToEnd(Channel channel, StreamReader reader, String marker) throws Exception {
        put(
                channel,
                "",
                "s",
                new AMQP.BasicProperties.Builder()
                        .headers(Map.of("x-stream-filter-value", "red"))
                        .build(),
                marker);
        return reader.until(marker).stream().map(StreamParityIT::describe).toList();
    }

    private static String describe(Delivery delivery) {
        return delivery.getEnvelope() + " " + Player.describe(delivery.getProperties()) + " "
                + Clients.text(delivery.getBody());
    }

    private static void put(Channel channel, String exchange, String key, AMQP.BasicProperties properties, String body)
            throws Exception {
        channel.confirmSelect();
        channel.basicPublish(exchange, key, properties, utf8(body));
        channel.waitForConfirmsOrDie(60_000);
    }

    /** Each side plays it on a new channel. */
    private static String compare(Scenario scenario) throws Exception {
        List<String> results = new ArrayList<>();
        for (Side side : List.of(real, embedded)) {
            results.add(side.player().play(new Player.Step("channel", "", channel -> scenario.on(side, channel))));
            side.player().play(Player.Step.of("channel", "", Channel::close));
        }
        assertThat(results.get(1)).isEqualTo(results.get(0));
        return results.get(1);
    }
}
