package mqsh.server;

import static java.time.Duration.ofMinutes;
import static mqsh.testing.Clients.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.account.Permission;
import mqsh.model.account.User;
import mqsh.model.entity.Binding;
import mqsh.model.policy.Policy;
import mqsh.queue.MessageQueue;
import mqsh.testing.Clients;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest extends BrokerFixture {
    @TempDir
    Path folder;

    @BeforeEach
    void start() throws Exception {
        start(EmbeddedBroker.builder().dataDirectory(folder));
    }

    private void restart() throws Exception {
        advance(ofMinutes(0));
        broker.close();
        start();
    }

    @Test
    void whatIsDurableComesBackAndTheRestDoesNot() throws Exception {
        declareMixedTopology();
        channel.basicAck(channel.basicGet("durable", false).getEnvelope().getDeliveryTag(), false);
        channel.basicGet("durable", false);
        restart();

        assertThat(queues()).containsExactly("durable");
        assertThat(bindings()).containsExactly(Binding.toQueue("lasting", "durable", "#"));
        assertThat(drain("durable")).containsExactly("b*", "c");
        assertThat(notices).isEmpty();
    }

    @Test
    void suspendingKeepsAllButExclusiveQueuesForOneStart() throws Exception {
        declareMixedTopology();
        broker.suspend();
        start();

        assertThat(queues()).containsExactly("durable", "transient");
        assertThat(bindings()).hasSize(2);
        assertThat(drain("transient")).containsExactly("t");
        assertThat(channel.messageCount("durable")).isEqualTo(4);
        restart();
        assertThat(queues()).containsExactly("durable");
        assertThat(drain("durable")).containsExactly("a", "b", "c");
    }

    @Test
    void aDeletedQueueDoesNotBequeathItsMessages() throws Exception {
        declare("q", null);
        put("q", persistent(), "held", "ready");
        channel.basicGet("q", false);
        channel.queueDelete("q");
        declare("q", null);
        put("q", persistent(), "new");
        restart();

        assertThat(drain("q")).containsExactly("new");
    }

    @Test
    void deadlinesPrioritiesAndDelaysCarryOver() throws Exception {
        declare("q", Map.of("x-max-priority", 5));
        channel.exchangeDeclare("later", "x-delayed-message", true, false, Map.of("x-delayed-type", "fanout"));
        channel.queueBind("q", "later", "");
        channel.basicPublish(
                "later", "", persistent().headers(Map.of("x-delay", 120_000)).build(), utf8("delayed"));
        put("q", persistent().priority(1), "low");
        put("q", persistent().priority(5).expiration("120000"), "brief");
        put("q", persistent().priority(3), "high");
        advance(ofMinutes(1));
        restart();
        advance(ofMinutes(1));

        assertThat(drain("q")).containsExactly("high", "low", "delayed");
    }

    @Test
    void aStopCostsNoAutoDeleteQueueAndNoDeliveryAttempt() throws Exception {
        channel.queueDeclare("auto", true, false, true, null);
        declare("quorum", Map.of("x-queue-type", "quorum", "x-delivery-limit", 0));
        put("auto", persistent(), "a");
        put("quorum", plain(), "q");
        channel.basicConsume("auto", false, (tag, delivery) -> {}, tag -> {});
        channel.basicGet("quorum", false);
        restart();

        assertThat(drain("auto")).containsExactly("a*");
        assertThat(drain("quorum")).containsExactly("q*");
    }

    @Test
    void aDeadLetterThatWaitsForAFullQueueIsNotRepeatedToTheOthers() throws Exception {
        declare("healthy", null);
        declare("full", Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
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
        channel.queueBind("healthy", "amq.fanout", "");
        channel.queueBind("full", "amq.fanout", "");
        put("full", persistent(), "old");
        put("q", persistent().expiration("0"), "expired");
        put("q", persistent(), "rejected");
        channel.basicNack(channel.basicGet("q", false).getEnvelope().getDeliveryTag(), false, false);

        restart();
        assertThat(channel.messageCount("q")).isZero();
        assertThat(drain("full")).containsExactly("old");
        advance(ofMinutes(1));
        restart();
        assertThat(drain("full")).containsExactly("expired");
        advance(ofMinutes(1));
        restart();

        assertThat(drain("full")).containsExactly("rejected");
        assertThat(drain("healthy")).containsExactly("expired", "rejected");
    }

    @Test
    void usersVirtualHostsAndPoliciesCarryOver() throws Exception {
        Policy policy = new Policy("p", ".*", "queues", 1, FieldTable.EMPTY.with("max-length", FieldValue.of(1)));
        broker.run(b -> {
            b.putVirtualHost("shop").putPolicy(policy, true);
            b.putVirtualHost("gone").putPolicy(policy, false);
            b.users().put(User.administrator("app", "secret"));
            b.users().permit(Permission.full("app", "shop"));
            b.users().permit(Permission.full("app", "gone"));
            b.deleteVirtualHost("gone");
        });
        restart();

        Clients.connect(broker.amqpUrl("shop").replace("guest:guest", "app:secret"))
                .close();
        broker.run(b -> {
            assertThat(b.virtualHosts()).map(VirtualHost::name).containsExactly("/", "shop");
            assertThat(b.virtualHost("shop").listPolicies(true)).containsExactly(policy);
            assertThat(b.putVirtualHost("gone").listPolicies(false)).isEmpty();
            assertThat(b.users().permission("app", "gone")).isNull();
        });
    }

    @Test
    void aFailedStartLosesNothingAndFreesTheFolder() throws Exception {
        declareMixedTopology();
        broker.suspend();
        try (EmbeddedBroker other = EmbeddedBroker.start()) {
            BrokerBuilder clashing =
                    EmbeddedBroker.builder().dataDirectory(folder).listen(Protocol.AMQP, other.port(Protocol.AMQP));
            assertThatThrownBy(clashing::start)
                    .isInstanceOf(StartException.class)
                    .hasMessageContaining("cannot listen");
        }
        start();

        assertThat(drain("transient")).containsExactly("t");
    }

    private void declareMixedTopology() throws Exception {
        declare("durable", null);
        channel.queueDeclare("transient", false, false, false, null);
        channel.queueDeclare("exclusive", true, true, false, null);
        channel.exchangeDeclare("lasting", "topic", true);
        channel.exchangeDeclare("passing", "topic", false);
        channel.queueBind("durable", "lasting", "#");
        channel.queueBind("durable", "passing", "#");
        channel.queueBind("exclusive", "lasting", "#");
        put("durable", persistent(), "a", "b");
        put("durable", plain(), "transient");
        put("durable", persistent(), "c");
        put("transient", persistent(), "t");
        advance(ofMinutes(0));
    }

    private List<String> queues() {
        return broker.call(b -> b.virtualHost("/").queues().all().stream()
                .map(MessageQueue::name)
                .sorted()
                .toList());
    }

    private List<Binding> bindings() {
        return broker.call(b -> b.virtualHost("/").bindings().toQueue("durable"));
    }
}
