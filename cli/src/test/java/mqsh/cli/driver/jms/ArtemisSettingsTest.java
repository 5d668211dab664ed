package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import mqsh.cli.contract.BrokerUnderTest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.config.ClusterConnectionConfiguration;
import org.apache.activemq.artemis.core.postoffice.QueueBinding;
import org.apache.activemq.artemis.core.security.Role;
import org.apache.activemq.artemis.core.server.MessageReference;
import org.apache.activemq.artemis.core.server.ServerConsumer;
import org.apache.activemq.artemis.core.server.plugin.ActiveMQServerMessagePlugin;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses that are set up as many are in production: paging, their own dead-letter queues, wildcards, and rights. */
class ArtemisSettingsTest implements BrokerUnderTest {
    private final EmbeddedArtemis broker = EmbeddedArtemis.shared();

    @TempDir
    Path home;

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.url());
    }

    private String addressWith(AddressSettings settings) {
        String address = newName();
        broker.server().getAddressSettingsRepository().addMatch(address, settings);
        return address;
    }

    private String queueOn(String address, String name, RoutingType type) throws Exception {
        broker.server()
                .createQueue(QueueConfiguration.of(name).setAddress(address).setRoutingType(type));
        return name;
    }

    private void reject(String queue) throws JMSException {
        try (Connection connection = new ActiveMQConnectionFactory("tcp://127.0.0.1:" + broker.port())
                .createConnection(EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD)) {
            connection.start();
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            assertThat(session.createConsumer(session.createQueue(queue)).receive(Cli.PATIENCE.toMillis()))
                    .isNotNull();
            session.rollback();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"alone", "named otherwise", "shared", "subscription"})
    void whatMqshSendsDiesAsTheApplicationsOwnWould(String kind) throws Exception {
        String address = addressWith(new AddressSettings()
                .setMaxDeliveryAttempts(1)
                .setDeadLetterAddress(SimpleString.of(newName()))
                .setAutoCreateDeadLetterResources(true));
        RoutingType type = kind.equals("subscription") ? RoutingType.MULTICAST : RoutingType.ANYCAST;
        String queue = queueOn(address, kind.equals("alone") ? address : newName(), type);
        String sibling = kind.matches("shared|subscription") ? queueOn(address, newName(), type) : newQueue();

        mqsh().ok("send", queue, "sent");
        reject(address + "::" + queue);
        mqsh().ok("move", queueOf(1), queue);
        reject(address + "::" + queue);
        mqsh().ok("dead-letters", "retry", "DLQ." + address);
        reject(address + "::" + queue);
        reject(address + "::" + queue);

        assertThat(drain("DLQ." + address)).containsExactly("sent", "1");
        assertThat(drain(sibling)).isEmpty();
        assertThat(broker.server().locateQueue(address) != null).isEqualTo(kind.equals("alone"));
    }

    @Test
    void aWildcardIsNoDestinationAndAQueueIsNotMovedIntoItself() throws Exception {
        String from = queueOf(2);
        String pattern = newName() + ".*";
        mqsh().run("send", pattern.replace('*', '#'), "x", "--create").assertFailed(2, "pattern");
        mqsh().run("receive", pattern, "--create").assertFailed(4, "would keep a copy");
        mqsh().run("move", from, queueOn(pattern, pattern, RoutingType.ANYCAST)).assertFailed(2, "pattern");
        mqsh().run("move", from, from + "::" + from).assertFailed(6, "both the source and the destination");
        mqsh().run("move", from, addressWith(new AddressSettings().setExpiryDelay(0L)), "--create")
                .assertFailed(6, "expiry delay of 0");
        assertThat(drain(from)).hasSize(2);
    }

    private String pagingQueue() throws Exception {
        String queue = addressWith(new AddressSettings()
                .setAddressFullMessagePolicy(AddressFullMessagePolicy.PAGE)
                .setMaxSizeBytes(20_000)
                .setPageSizeBytes(10_000)
                .setMaxReadPageBytes(20_000));
        mqsh().ok("send", queue, "{{seq}}", "--template", "-n", "600", "--create");
        mqsh().ok("send", queue, "601", "-H", "wanted:bool=true");
        mqsh().ok("send", queue, "602");
        assertThat(broker.server().locateQueue(queue).getPagingStore().isPaging())
                .isTrue();
        return queue;
    }

    @Test
    void aFilterReachesWhatIsPaged() throws Exception {
        String queue = pagingQueue();
        String to = newQueue();
        assertThat(mqsh().ok("peek", queue, "--all").lines()).isEqualTo(numbers(1, 602));
        mqsh().ok("move", queue, to, "--where", ".json % 2 == 0");
        assertThat(mqsh().ok("receive", queue, "--selector", "wanted", "-t", "60s")
                        .lines())
                .containsExactly("601");
        mqsh().ok("expect", queue, "--none", "--selector", "wanted", "-t", "1ms");
        mqsh().run("expect", pagingQueue(), "--none", "--selector", "wanted", "-t", "1ms")
                .assertFailed(1);

        assertThat(drain(to))
                .isEqualTo(numbers(1, 602).stream()
                        .filter(n -> Integer.parseInt(n) % 2 == 0)
                        .toList());
        assertThat(drain(queue))
                .isEqualTo(numbers(1, 600).stream()
                        .filter(n -> Integer.parseInt(n) % 2 == 1)
                        .toList());
    }

    @Test
    void aLoginThatMayNotManageSendsAndReadsButMovesOnlyByForce() throws Exception {
        try (EmbeddedArtemis strict = EmbeddedArtemis.start("")) {
            strict.server()
                    .getSecurityRepository()
                    .addMatch(
                            "activemq.management.#",
                            Set.of(new Role(
                                    "nobody", true, true, true, true, true, true, true, true, true, true, true, true)));
            Cli mqsh = mqsh().on(strict.url());
            mqsh.ok("send", "from", "{{seq}}", "--template", "-n", "30", "--create");

            mqsh.run("move", "from", "to", "--create").assertFailed(6, "cannot tell whether", "--force");
            mqsh.ok("move", "from", "to", "--force");

            assertThat(mqsh.ok("receive", "to", "--all", "--where", ".json > 28")
                            .lines())
                    .containsExactly("29", "30");

            mqsh.run("receive", "topic://news", "--durable", "audit", "--selector", "n > 0", "-t", "1ms", "--force")
                    .assertFailed(3);
            mqsh.ok("send", "topic://news", "{{seq}}", "--template", "-n", "2", "-H", "n:int=1");
            assertThat(mqsh.ok("receive", "topic://news", "--durable", "audit", "--force")
                            .lines())
                    .containsExactly("1");
            assertThat(mqsh.ok("peek", "topic://news", "--durable", "audit").lines())
                    .containsExactly("2");
        }
    }

    @Test
    void aClockThatIsAheadOfTheBrokersExpiresNothing() {
        String queue = newQueue();
        mqsh().ok("send", queue, "alive", "--ttl", "10m");
        ActiveMQServerMessagePlugin anHourBehind = new ActiveMQServerMessagePlugin() {
            @Override
            public void beforeDeliver(ServerConsumer consumer, MessageReference reference) {
                if (!consumer.isBrowseOnly()
                        && consumer.getQueue().getName().toString().equals(queue)) {
                    reference.getMessage().setExpiration(System.currentTimeMillis() - 3_000_000);
                }
            }
        };
        broker.server().registerBrokerPlugin(anHourBehind);
        try {
            assertThat(mqsh().ok("receive", queue).lines()).containsExactly("alive");
        } finally {
            broker.server().unRegisterBrokerPlugin(anHourBehind);
        }
    }

    @Test
    void aQueueThatOtherNodesHaveTooIsNotCalledEmptyAndCanBeMovedInto() {
        try (EmbeddedArtemis first = node(71, 72);
                EmbeddedArtemis second = node(72, 71)) {
            Cli mqsh = mqsh().on(first.url());
            mqsh.ok("queue", "create", "orders");
            mqsh.ok("expect", "orders", "--none", "-t", "1ms");
            mqsh().on(second.url()).ok("queue", "create", "orders");

            await().atMost(Cli.PATIENCE)
                    .untilAsserted(
                            () -> assertThat(mqsh.ok("peek", "orders").err()).contains("other nodes"));
            mqsh.run("expect", "orders", "--none", "-t", "1ms").assertFailed(6, "cannot know");

            try (Cli.Running remote =
                    mqsh().on(second.url()).start("subscribe", "orders").awaitListening()) {
                await().atMost(Cli.PATIENCE)
                        .until(() -> first.server()
                                                .getPostOffice()
                                                .getBinding(SimpleString.of("orders"
                                                        + second.server().getNodeID()))
                                        instanceof QueueBinding binding
                                && binding.consumerCount() == 1);
                mqsh.ok("send", "from", "x", "-n", "4", "--create");
                assertThat(mqsh.ok("move", "from", "orders").err()).contains("Moved 4");
            }
        }
    }

    /** The nodes reach each other inside the JVM, by these numbers. */
    private static EmbeddedArtemis node(int own, int other) {
        return EmbeddedArtemis.start("", configuration -> {
            try {
                configuration
                        .setClusterPassword("cluster")
                        .addAcceptorConfiguration("cluster", "vm://" + own)
                        .addConnectorConfiguration("own", "vm://" + own)
                        .addConnectorConfiguration("other", "vm://" + other)
                        .addClusterConfiguration(new ClusterConnectionConfiguration()
                                .setName("cluster")
                                .setConnectorName("own")
                                .setRetryInterval(50)
                                .setStaticConnectors(List.of("other")));
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
    }
}
