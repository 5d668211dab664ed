package mqsh.server;

import static java.time.Duration.ofMinutes;
import static mqsh.testing.Clients.text;
import static mqsh.testing.Clients.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.GetResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import mqsh.broker.BrokerNode;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.policy.Policy;
import mqsh.testing.Clients;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What cannot be compared with RabbitMQ step by step: the passing of much time, and plugins. */
class BehaviourTest extends BrokerFixture {
    private static final int MINUTE = 60_000;

    @BeforeEach
    void start() throws Exception {
        start(EmbeddedBroker.builder());
    }

    @Test
    void aRetryLoopCountsItsRounds() throws Exception {
        declare("work", deadLetterTo("wait"));
        declare("wait", deadLetterTo("work", "x-message-ttl", 30 * MINUTE));
        put("work", plain(), "job");
        for (int round = 0; round < 3; round++) {
            channel.basicReject(channel.basicGet("work", false).getEnvelope().getDeliveryTag(), false);
            advance(ofMinutes(29));
            assertThat(channel.messageCount("work")).isZero();
            advance(ofMinutes(1));
        }

        GetResponse job = channel.basicGet("work", true);
        assertThat(deaths(job)).containsExactly("wait expired 3", "work rejected 3");
        assertThat(header(job, "x-first-death-queue")).isEqualTo("work");
        assertThat(header(job, "x-last-death-queue")).isEqualTo("wait");
    }

    @Test
    void aCycleWithoutARejectionDropsTheMessage() throws Exception {
        declare("a", deadLetterTo("b", "x-message-ttl", MINUTE));
        declare("b", deadLetterTo("a", "x-message-ttl", MINUTE));
        put("a", plain(), "m");

        advance(ofMinutes(1));
        assertThat(channel.messageCount("b")).isOne();
        advance(ofMinutes(1));
        assertThat(channel.messageCount("a") + channel.messageCount("b")).isZero();
    }

    @Test
    void aRepublishedDeathHeaderIsNotBelieved() throws Exception {
        declare("work", null);
        declare("wait", deadLetterTo("work", "x-message-ttl", 0));
        Map<String, Object> death = Map.of("queue", "work", "reason", "expired", "count", 9L);
        put("wait", plain().headers(Map.of("x-death", List.of(death))), "m");

        assertThat(deaths(channel.basicGet("work", true))).containsExactly("wait expired 1");
    }

    @Test
    void aMessageExpiresOnlyAtTheHeadAndKeepsItsDeadlineWhenRequeued() throws Exception {
        declare("q", null);
        put("q", plain().expiration("" + 10 * MINUTE), "slow");
        put("q", plain().expiration("" + MINUTE), "quick");
        advance(ofMinutes(5));
        assertThat(channel.messageCount("q")).isEqualTo(2);

        long tag = channel.basicGet("q", false).getEnvelope().getDeliveryTag();
        assertThat(channel.messageCount("q")).isZero();
        advance(ofMinutes(5));
        channel.basicNack(tag, false, true);
        assertThat(drain("q")).isEmpty();
    }

    @Test
    void aQueueExpiresOnlyWhileUnused() throws Exception {
        declare("q", Map.of("x-expires", 10 * MINUTE));
        String tag = channel.basicConsume("q", true, (t, delivery) -> {}, t -> {});
        advance(ofMinutes(60));
        channel.basicCancel(tag);
        advance(ofMinutes(9));
        channel.basicGet("q", true);
        advance(ofMinutes(9));
        assertThat(exists("q")).isTrue();

        advance(ofMinutes(1));
        assertThat(exists("q")).isFalse();
    }

    @Test
    void aQuorumQueueGivesUpAfterTwentyRejectionsButNeverForNacks() throws Exception {
        declare("dead", null);
        declare("q", deadLetterTo("dead", "x-queue-type", "quorum"));
        put("q", plain(), "m");
        for (int i = 0; i < 30; i++) {
            channel.basicNack(channel.basicGet("q", false).getEnvelope().getDeliveryTag(), false, true);
        }
        int deliveries = 0;
        for (GetResponse got; (got = channel.basicGet("q", false)) != null; deliveries++) {
            assertThat(header(got, "x-acquired-count")).isEqualTo(String.valueOf(30 + deliveries));
            channel.basicReject(got.getEnvelope().getDeliveryTag(), true);
        }

        assertThat(deliveries).isEqualTo(21);
        assertThat(deaths(channel.basicGet("dead", true))).containsExactly("q delivery_limit 1");
    }

    @Test
    void atLeastOnceDeadLetteringWaitsForItsTarget() throws Exception {
        Map<String, Object> arguments = deadLetterTo("late", "x-queue-type", "quorum");
        arguments.putAll(Map.of("x-overflow", "reject-publish", "x-dead-letter-strategy", "at-least-once"));
        declare("q", arguments);
        put("q", plain().expiration("0"), "m");
        advance(ofMinutes(1));
        declare("late", null);
        advance(ofMinutes(1));

        assertThat(drain("late")).containsExactly("m");
    }

    @Test
    void atLeastOnceDeadLetteringGivesEachQueueOneCopyWhileAnotherIsFull() throws Exception {
        declare("healthy", null);
        declare("full", Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        channel.queueBind("healthy", "amq.fanout", "");
        channel.queueBind("full", "amq.fanout", "");
        put("full", plain(), "old");
        declare(
                "q",
                Map.of(
                        "x-queue-type",
                        "quorum",
                        "x-overflow",
                        "reject-publish",
                        "x-dead-letter-strategy",
                        "at-least-once",
                        "x-dead-letter-exchange",
                        "amq.fanout"));
        put("q", plain().expiration("0"), "m");
        advance(ofMinutes(0));
        broker.run(b -> b.faults().advanceClock(60 * MINUTE));
        assertThat(drain("full")).containsExactly("old");
        advance(ofMinutes(1));
        assertThat(drain("full")).containsExactly("m");
        assertThat(drain("healthy")).containsExactly("m");
    }

    @Test
    void aDelayedRetryWaitsLongerAfterEachFailure() throws Exception {
        declare(
                "q",
                Map.of(
                        "x-queue-type",
                        "quorum",
                        "x-delayed-retry-type",
                        "failed",
                        "x-delayed-retry-min",
                        2 * MINUTE,
                        "x-delayed-retry-max",
                        5 * MINUTE));
        put("q", plain(), "m");
        for (int minutes : new int[] {2, 4, 5}) {
            channel.basicReject(channel.basicGet("q", false).getEnvelope().getDeliveryTag(), true);
            advance(ofMinutes(minutes - 1));
            assertThat(channel.messageCount("q")).isZero();
            advance(ofMinutes(1));
            assertThat(channel.messageCount("q")).isOne();
        }
    }

    @Test
    void onlyAQuorumQueueTakesADeliveryBackAfterHalfAnHour() throws Exception {
        declare("classic", null);
        declare("quorum", Map.of("x-queue-type", "quorum"));
        for (String queue : List.of("classic", "quorum")) {
            put(queue, plain(), "m");
            channel.basicConsume(queue, false, new DefaultConsumer(channel));
        }
        advance(ofMinutes(29));
        assertThat(channel.messageCount("quorum")).isZero();
        advance(ofMinutes(1));
        assertThat(drain("quorum")).containsExactly("m*");
        assertThat(drain("classic")).isEmpty();
    }

    @Test
    void aRolledBackMessageIsNotDelayed() throws Exception {
        channel.exchangeDeclare("later", "x-delayed-message", true, false, Map.of("x-delayed-type", "fanout"));
        declare("q", null);
        channel.queueBind("q", "later", "");
        channel.txSelect();
        channel.basicPublish(
                "later", "", plain().headers(Map.of("x-delay", MINUTE)).build(), utf8("m"));
        channel.txRollback();
        advance(ofMinutes(1));
        assertThat(drain("q")).isEmpty();
    }

    @Test
    void aPolicyAppliesToAQueueThatExists() throws Exception {
        declare("q", Map.of("x-max-length", 3));
        put("q", plain(), "a", "b", "c", "d");
        advance(ofMinutes(0));
        FieldTable limit = FieldTable.EMPTY.with("max-length", FieldValue.of(2));
        broker.run(b -> b.virtualHost("/").putPolicy(new Policy("p", "^q$", "queues", 0, limit), false));

        assertThat(drain("q")).containsExactly("c", "d");
    }

    @Test
    void aDelayedExchangeRoutesEachMessageWhenItIsDue() throws Exception {
        channel.exchangeDeclare("later", "x-delayed-message", true, false, Map.of("x-delayed-type", "topic"));
        declare("q", null);
        channel.queueBind("q", "later", "a.*");
        for (int minutes : new int[] {5, 0, 2}) {
            channel.basicPublish(
                    "later",
                    "a.b",
                    plain().headers(Map.of("x-delay", minutes * MINUTE)).build(),
                    utf8("" + minutes));
        }
        assertThat(drain("q")).containsExactly("0");

        advance(ofMinutes(2));
        assertThat(header(channel.basicGet("q", true), "x-delay")).isEqualTo("-120000");
        assertThat(drain("q")).isEmpty();
        advance(ofMinutes(3));
        assertThat(drain("q")).containsExactly("5");
    }

    @Test
    void aHashExchangeSpreadsByWeightAndMovesKeysOnlyToANewQueue() throws Exception {
        channel.exchangeDeclare("hash", "x-consistent-hash");
        bindWeighted("light", "1");
        bindWeighted("heavy", "3");
        publishKeys();
        List<String> light = drain("light");
        List<String> heavy = drain("heavy");
        assertThat(light).hasSizeBetween(200, 300);
        assertThat(heavy).hasSize(1000 - light.size());

        bindWeighted("new", "4");
        publishKeys();
        assertThat(drain("light")).isNotEmpty().isSubsetOf(light);
        assertThat(drain("heavy")).isNotEmpty().isSubsetOf(heavy);
        assertThat(drain("new")).hasSizeBetween(430, 570);
    }

    @Test
    void theFirehoseCopiesPublishesAndDeliveries() throws Exception {
        broker.run(b -> b.putVirtualHost(
                FieldTable.builder().put("name", "/").put("tracing", true).build()));
        declare("q", null);
        declare("trace", null);
        channel.queueBind("trace", "amq.rabbitmq.trace", "#");
        put("q", plain(), "m");
        drain("q");

        assertThat(Clients.drain(channel, "trace"))
                .map(got -> got.getEnvelope().getRoutingKey() + " " + text(got.getBody()))
                .containsExactly("publish. m", "deliver.q m");
    }

    @Test
    void anUnknownExchangeTypeClosesOnlyTheChannel() throws Exception {
        Channel other = channel.getConnection().createChannel();
        assertThatThrownBy(() -> other.exchangeDeclare("x", "x-random"))
                .rootCause()
                .hasMessageContaining("reply-code=406");

        assertThat(channel.getConnection().isOpen()).isTrue();
    }

    @Test
    void aPolicyGivesAnExchangeItsAlternateAndTakesItAway() throws Exception {
        declare("q", null);
        channel.queueBind("q", "amq.fanout", "");
        channel.exchangeDeclare("orders", "direct");
        FieldTable alternate =
                FieldTable.builder().put("alternate-exchange", "amq.fanout").build();
        Function<BrokerNode, PublishOutcome> publish = b -> b.inject("/", Message.ofText("orders", "k", "m"));

        broker.run(b -> b.virtualHost("/").putPolicy(new Policy("p", "rder", "all", 0, alternate), false));
        assertThat(broker.call(publish)).isEqualTo(PublishOutcome.ROUTED);
        broker.run(b -> b.virtualHost("/").putPolicy(new Policy("p", "^other", "all", 0, alternate), false));
        assertThat(broker.call(publish)).isEqualTo(PublishOutcome.UNROUTABLE);
        broker.run(b -> b.virtualHost("/").putPolicy(new Policy("p", "^orders$", "all", 0, alternate), false));
        assertThat(broker.call(publish)).isEqualTo(PublishOutcome.ROUTED);
        broker.run(b -> b.virtualHost("/").deletePolicy("p", false));
        assertThat(broker.call(publish)).isEqualTo(PublishOutcome.UNROUTABLE);
    }

    private void bindWeighted(String queue, String weight) throws Exception {
        declare(queue, null);
        channel.queueBind(queue, "hash", weight);
    }

    private void publishKeys() throws Exception {
        for (int key = 0; key < 1000; key++) {
            channel.basicPublish("hash", "key " + key, null, utf8("key " + key));
        }
    }

    private boolean exists(String queue) {
        return broker.call(b -> b.virtualHost("/").queues().find(queue) != null);
    }

    private static Map<String, Object> deadLetterTo(String queue) {
        return new HashMap<>(Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", queue));
    }

    private static Map<String, Object> deadLetterTo(String queue, String argument, Object value) {
        Map<String, Object> arguments = deadLetterTo(queue);
        arguments.put(argument, value);
        return arguments;
    }

    private static String header(GetResponse message, String name) {
        return String.valueOf(message.getProps().getHeaders().get(name));
    }

    private static List<String> deaths(GetResponse message) {
        return ((List<?>) message.getProps().getHeaders().get("x-death"))
                .stream()
                        .map(death -> (Map<?, ?>) death)
                        .map(death -> death.get("queue") + " " + death.get("reason") + " " + death.get("count"))
                        .toList();
    }
}
