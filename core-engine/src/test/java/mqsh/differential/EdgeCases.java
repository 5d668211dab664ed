package mqsh.differential;

import static mqsh.testing.Clients.utf8;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import mqsh.differential.Player.Action;
import mqsh.differential.Player.Step;
import mqsh.testing.Clients;

/** Corners of the protocol that random play seldom reaches. Each case starts with the empty queue "q". */
final class EdgeCases {
    private static final Map<String, Object> QUORUM = Map.of("x-queue-type", "quorum");
    private static final String REPLY_TO = "amq.rabbitmq.reply-to";

    private final List<Step> cases = new ArrayList<>();

    static List<Step> all() {
        EdgeCases edges = new EdgeCases();
        edges.names();
        edges.arguments();
        edges.publishing();
        edges.consuming();
        edges.transactions();
        edges.quorumQueues();
        edges.consistentHashing();
        edges.timeOutsAndRetries();
        return edges.cases;
    }

    /** What RabbitMQ 4.3 no longer does, and the embedded broker does as 3.10. */
    static List<Step> sharedPrefetch() {
        EdgeCases edges = new EdgeCases();
        edges.tell("a prefetch shared by the channel", c -> {
            put(c, "a", "b", "c", "d");
            c.basicQos(2, false);
            c.basicQos(3, true);
            c.basicConsume("q", false, "one", c.getDefaultConsumer());
            c.basicConsume("q", false, "two", c.getDefaultConsumer());
        });
        edges.tell("a prefetch for each consumer lifts the shared one", c -> {
            put(c, "a", "b", "c");
            c.basicQos(1, true);
            c.basicQos(2, false);
            c.basicConsume("q", false, "one", c.getDefaultConsumer());
        });
        return edges.cases;
    }

    private void names() {
        ask("a line break in a name", c -> c.queueDeclare("a\nb\r", false, true, true, null));
        ask("a passive declare of no name", c -> c.queueDeclarePassive(""));
        ask("a get before any declare", c -> c.basicGet("", true));
        ask("the last declared queue and its name as the key", c -> {
            c.queueDeclarePassive("q");
            c.queueBind("", "amq.direct", "");
            c.basicPublish("amq.direct", "q", null, utf8("m"));
            return c.basicGet("", true);
        });
        ask("a passive declare of the default exchange", c -> c.exchangeDeclarePassive(""));
        ask("declaring a built-in exchange as it is", c -> c.exchangeDeclare("amq.topic", "topic", true));
        ask("declaring a built-in exchange otherwise", c -> c.exchangeDeclare("amq.topic", "direct", true));
        ask("deleting a built-in exchange", c -> c.exchangeDelete("amq.topic"));
        ask("deleting a missing exchange", c -> c.exchangeDelete("none"));
        ask("deleting a missing queue", c -> c.queueDelete("none"));
        ask("purging a missing queue", c -> c.queuePurge("none"));
        ask("unbinding missing things", c -> c.queueUnbind("none", "none", "k"));
        ask("binding to the default exchange", c -> c.exchangeBind("", "amq.direct", "k"));
        ask("declaring the reply pseudo-queue", c -> c.queueDeclarePassive(REPLY_TO));
        ask("a missing queue with an accent", c -> c.queueDeclarePassive("missing-é"));
        ask("redeclaring as exclusive", c -> c.queueDeclare("q", true, true, false, null));
        ask("redeclaring an exclusive queue as durable", c -> {
            c.queueDeclare("mine", false, true, false, null);
            return c.queueDeclare("mine", true, true, false, null);
        });
    }

    private void arguments() {
        for (String name : List.of(
                "x-expires",
                "x-message-ttl",
                "x-max-length",
                "x-max-length-bytes",
                "x-max-priority",
                "x-overflow",
                "x-queue-mode",
                "x-dead-letter-exchange",
                "x-dead-letter-routing-key",
                "x-single-active-consumer",
                "x-unknown")) {
            for (Object value : List.of(-1, 0, (short) 60, 100_000L, 1.5, "5", true)) {
                ask(
                        "the argument " + name + " = " + value + " ("
                                + value.getClass().getSimpleName() + ")",
                        c -> {
                            c.queueDeclare("", false, true, true, Map.of(name, value));
                            return "declared";
                        });
            }
        }
        ask("an unknown argument may differ", c -> c.queueDeclare("q", true, false, false, Map.of("x-note", 1)));
        ask("integer widths are equivalent", c -> {
            c.queueDeclare("wide", false, true, false, Map.of("x-max-length", 5));
            return c.queueDeclare("wide", false, true, false, Map.of("x-max-length", 5L));
        });
        ask(
                "an alternate exchange that is not text",
                c -> c.exchangeDeclare("x", "direct", false, true, Map.of("alternate-exchange", 1)));
    }

    private void publishing() {
        for (String expiration : List.of("", "-1", "1.5", "soon", " 5", "+60000", "99999999999999999999")) {
            ask(
                    "the expiration '" + expiration + "'",
                    c -> putAndGet(c, properties().expiration(expiration)));
        }
        ask("a CC that is not an array", c -> putAndGet(c, properties().headers(Map.of("CC", "q"))));
        ask("a CC of numbers", c -> putAndGet(c, properties().headers(Map.of("CC", List.of(1)))));
        ask("a BCC alone", c -> putAndGet(c, properties().headers(Map.of("BCC", List.of("q")))));
        ask(
                "a reply address without its consumer",
                c -> putAndGet(c, properties().replyTo(REPLY_TO)));
        tell("publishing to an internal exchange", c -> c.basicPublish("amq.rabbitmq.trace", "", null, null));
        tell("immediate", c -> c.basicPublish("", "q", false, true, null, null));
        ask(
                "a zero time to live without a consumer",
                c -> putAndGet(c, properties().expiration("0")));
    }

    private void consuming() {
        tell("a prefetch size", c -> c.basicQos(10, 1, false));
        ask("recovering without requeueing", c -> c.basicRecover(false));
        tell("acknowledging all of nothing", c -> c.basicAck(0, true));
        tell("acknowledging tag 0", c -> c.basicAck(0, false));
        tell("acknowledging up to an unknown tag", c -> {
            put(c, "a");
            c.basicGet("q", false);
            c.basicAck(2, true);
        });
        tell("acknowledging an automatic delivery", c -> {
            put(c, "a");
            c.basicAck(c.basicGet("q", true).getEnvelope().getDeliveryTag(), false);
        });
        ask("an exclusive consumer beside another", c -> {
            c.basicConsume("q", true, "one", c.getDefaultConsumer());
            return c.basicConsume("q", true, "two", false, true, null, c.getDefaultConsumer());
        });
        ask(
                "a consumer priority that is text",
                c -> c.basicConsume(
                        "q", true, "t", false, false, Map.of("x-priority", "high"), c.getDefaultConsumer()));
        ask("a reply consumer that acknowledges", c -> c.basicConsume(REPLY_TO, false, "t", c.getDefaultConsumer()));
        ask("two reply consumers", c -> {
            c.basicConsume(REPLY_TO, true, "one", c.getDefaultConsumer());
            return c.basicConsume(REPLY_TO, true, "two", c.getDefaultConsumer());
        });
        tell("automatic acknowledgement ignores the prefetch", c -> {
            put(c, "a", "b", "c");
            c.basicQos(1);
            c.basicConsume("q", true, "one", c.getDefaultConsumer());
        });
        tell("a zero time to live with a consumer", c -> {
            c.basicConsume("q", true, "one", c.getDefaultConsumer());
            c.basicPublish("", "q", properties().expiration("0").build(), utf8("m"));
        });
        ask("a purge leaves what is unacknowledged", c -> {
            put(c, "a", "b");
            c.basicGet("q", false);
            c.queuePurge("q");
            c.basicRecover(true);
            return c.basicGet("q", true);
        });
    }

    private void transactions() {
        ask("confirms in a transaction", c -> List.of(c.txSelect(), c.confirmSelect()));
        ask("a transaction with confirms", c -> List.of(c.confirmSelect(), c.txSelect()));
        ask("a rolled-back acknowledgement can be given again", c -> {
            put(c, "a", "b");
            c.txSelect();
            c.basicGet("q", false);
            c.basicGet("q", false);
            c.basicAck(1, false);
            c.txRollback();
            c.basicNack(2, true, true);
            c.txCommit();
            return c.basicGet("q", true);
        });
        tell("acknowledging twice in a transaction", c -> {
            put(c, "a");
            c.txSelect();
            c.basicGet("q", false);
            c.basicAck(1, false);
            c.basicAck(1, false);
        });
        ask("a return waits for the commit", c -> {
            c.txSelect();
            c.basicPublish("", "none", true, null, utf8("gone"));
            c.txRollback();
            c.basicPublish("", "none", true, null, utf8("back"));
            return c.txCommit();
        });
        ask("a commit into a full queue", c -> {
            c.queueDeclare("full", false, true, false, Map.of("x-max-length", 0, "x-overflow", "reject-publish"));
            c.txSelect();
            c.basicPublish("", "full", null, null);
            return c.txCommit();
        });
    }

    private void quorumQueues() {
        ask("a transient quorum queue", c -> c.queueDeclare("qq", false, false, false, QUORUM));
        ask("an exclusive quorum queue", c -> c.queueDeclare("qq", true, true, false, QUORUM));
        ask("an auto-delete quorum queue", c -> c.queueDeclare("qq", true, false, true, QUORUM));
        ask("a server-named quorum queue", c -> c.queueDeclare("", true, false, false, QUORUM));
        ask("a lazy quorum queue", c -> c.queueDeclare("qq", true, false, false, with(QUORUM, "x-queue-mode", "lazy")));
        ask(
                "a delivery limit on a classic queue",
                c -> c.queueDeclare("qq", true, false, false, Map.of("x-delivery-limit", 1)));
        ask(
                "a quorum queue",
                c -> c.queueDeclare("qq", true, false, false, with(QUORUM, "x-single-active-consumer", true)));
        ask("a get beside a single active consumer", c -> c.basicGet("qq", true));
        ask("a single active consumer goes on making way for a higher priority that has left", c -> {
            c.queueDeclare("yielding", true, false, false, with(QUORUM, "x-single-active-consumer", true));
            c.confirmSelect();
            c.basicQos(5);
            c.basicConsume("yielding", false, "low", c.getDefaultConsumer());
            c.basicPublish("", "yielding", null, utf8("held"));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !ChannelLog.of(c).unsettled.isEmpty());
            c.basicCancel(c.basicConsume("yielding", false, Map.of("x-priority", 1), c.getDefaultConsumer()));
            c.basicPublish("", "yielding", null, utf8("waits"));
            c.waitForConfirmsOrDie(60_000);
            await().atMost(Duration.ofMinutes(1)).until(() -> c.messageCount("yielding") == 1);
            c.basicAck(ChannelLog.of(c).take(0, false), false);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !ChannelLog.of(c).unsettled.isEmpty());
            return "served after its acknowledgement";
        });
        ask("deleting a quorum queue if empty", c -> c.queueDelete("qq", false, true));
        ask("a shared prefetch on a quorum queue", c -> {
            c.basicQos(1, true);
            return c.basicConsume("qq", false, "t", c.getDefaultConsumer());
        });
    }

    private void timeOutsAndRetries() {
        ask("a consumer that times out is cancelled, and may still acknowledge", c -> {
            declareQuorum(c, Map.of("x-consumer-timeout", 200), "a", "b");
            c.basicQos(1);
            c.basicConsume("timed", false, "slow", c.getDefaultConsumer());
            ChannelLog.of(c).consumerTag.set("slow");
            await().until(() -> ChannelLog.of(c).consumerTag.get() == null);
            Object count = c.queueDeclarePassive("timed");
            List<Object> left =
                    List.of(Player.describe(c.basicGet("timed", true)), Player.describe(c.basicGet("timed", true)));
            c.basicAck(1, false);
            return List.of(count, left);
        });
        ask("a get that times out closes the channel", c -> {
            declareQuorum(c, Map.of("x-consumer-timeout", 200), "a");
            c.basicGet("timed", false);
            await().until(() -> !c.isOpen());
            return Clients.refusal(c.getCloseReason());
        });
        ask(
                "a negative time-out of a consumer",
                c -> c.basicConsume("q", false, Map.of("x-consumer-timeout", -1), c.getDefaultConsumer()));
        for (String type : List.of("all", "failed", "returned", "disabled")) {
            ask("delayed retries of the type " + type, c -> {
                declareQuorum(c, Map.of("x-delayed-retry-type", type, "x-delayed-retry-min", 600_000), "a", "b", "c");
                long first = c.basicGet("timed", false).getEnvelope().getDeliveryTag();
                c.basicGet("timed", false);
                c.basicNack(first, false, true);
                await().until(() -> c.consumerCount("timed") == 1);
                c.basicReject(first + 1, true);
                await().until(() -> c.consumerCount("timed") == 0);
                return List.of(Clients.drainTexts(c, "timed"), c.queuePurge("timed"));
            });
        }
        ask("a delayed retry comes back", c -> {
            declareQuorum(c, Map.of("x-delayed-retry-type", "all", "x-delayed-retry-min", 100), "a");
            c.basicReject(c.basicGet("timed", false).getEnvelope().getDeliveryTag(), true);
            return await().until(() -> c.basicGet("timed", true), Objects::nonNull);
        });
    }

    private static void declareQuorum(Channel channel, Map<String, Object> arguments, String... bodies)
            throws Exception {
        channel.queueDelete("timed");
        channel.queueDeclare("timed", true, false, false, with(arguments, "x-queue-type", "quorum"));
        channel.confirmSelect();
        for (String body : bodies) {
            channel.basicPublish("", "timed", null, utf8(body));
        }
        channel.waitForConfirmsOrDie();
    }

    private void consistentHashing() {
        String type = "x-consistent-hash";
        ask("a hash exchange", c -> c.exchangeDeclare("hash", type));
        for (String weight : List.of("3", "0", "-1", "heavy", "", "10001")) {
            ask("the weight '" + weight + "'", c -> c.queueBind("q", "hash", weight));
        }
        ask(
                "an unknown hash property",
                c -> c.exchangeDeclare("h2", type, false, true, Map.of("hash-property", "type")));
        for (Map<String, Object> hashed : List.<Map<String, Object>>of(
                Map.of(),
                Map.of("hash-header", "h"),
                Map.of("hash-property", "message_id"),
                Map.of("hash-property", "timestamp"))) {
            ask("the same queue for each key, hashing " + hashed, c -> spread(c, hashed));
        }
    }

    private static Object spread(Channel channel, Map<String, Object> arguments) throws Exception {
        channel.exchangeDeclare("spread", "x-consistent-hash", false, true, arguments);
        for (int i = 0; i < 4; i++) {
            channel.queueDeclare("part" + i, false, true, false, null);
            channel.queueBind("part" + i, "spread", String.valueOf(1 + 20 * i));
        }
        channel.queueUnbind("part1", "spread", "21");
        channel.confirmSelect();
        for (int i = 0; i < 60; i++) {
            String key = "é" + "k".repeat(i / 2) + i;
            Date time = Date.from(Instant.ofEpochSecond(i));
            Object header = List.of(key, i, -1L << i, i % 2 == 0, time).get(i % 5);
            AMQP.BasicProperties properties = i == 0
                    ? null
                    : properties()
                            .headers(Map.of("h", header))
                            .messageId("id " + i)
                            .timestamp(time)
                            .build();
            channel.basicPublish("spread", i == 1 ? "" : key, properties, utf8("" + i));
        }
        channel.waitForConfirmsOrDie();
        List<List<String>> parts = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            parts.add(Clients.drainTexts(channel, "part" + i));
            channel.queueDelete("part" + i);
        }
        return parts;
    }

    private static Map<String, Object> with(Map<String, Object> table, String name, Object value) {
        Map<String, Object> wider = new HashMap<>(table);
        wider.put(name, value);
        return wider;
    }

    private static AMQP.BasicProperties.Builder properties() {
        return new AMQP.BasicProperties.Builder();
    }

    private static void put(Channel channel, String... bodies) throws IOException {
        for (String body : bodies) {
            channel.basicPublish("", "q", null, utf8(body));
        }
    }

    private static Object putAndGet(Channel channel, AMQP.BasicProperties.Builder properties) throws IOException {
        channel.basicPublish("", "q", properties.build(), utf8("m"));
        return channel.basicGet("q", true);
    }

    private void ask(String description, Action action) {
        cases.add(new Step(description, description, action));
    }

    private void tell(String description, Player.Command command) {
        cases.add(Step.of(description, description, command));
    }
}
