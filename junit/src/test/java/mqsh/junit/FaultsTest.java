package mqsh.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import mqsh.broker.session.Faults;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class FaultsTest {
    @RegisterExtension
    final BrokerExtension broker = new BrokerExtension();

    private Connection connection;
    private Channel channel;
    private QueueProbe orders;

    @BeforeEach
    void connect() throws Exception {
        orders = broker.declareQueue("orders");
        connection = connect(broker);
        channel = connection.createChannel();
    }

    @AfterEach
    void disconnect() {
        connection.abort(1000);
    }

    @Test
    void nacksTheNextPublishesAndKeepsNoneOfThem() throws Exception {
        channel.confirmSelect();
        broker.faults().nack(1);
        publish("refused");
        assertThat(channel.waitForConfirms(30_000)).isFalse();
        publish("accepted");
        assertThat(channel.waitForConfirms(30_000)).isTrue();
        assertThat(orders.counts().ready()).isEqualTo(1);
        assertThat(orders.expect().text()).isEqualTo("accepted");
    }

    @Test
    void aNackFailsATransaction() throws Exception {
        channel.txSelect();
        broker.faults().nack(1);
        publish("refused");
        assertThatThrownBy(channel::txCommit).rootCause().hasMessageContaining("partial tx completion");
        assertThat(orders.counts().ready()).isZero();
    }

    @Test
    void delayedPublishesKeepTheirOrderAndAreConfirmedOnArrival() throws Exception {
        channel.confirmSelect();
        broker.embedded().run(inside -> inside.faults().set(Faults.Kind.DELAY, new Faults.Rule(1, null, 3_600_000)));
        publish("slow");
        publish("behind it");
        assertThat(channel.queueDeclarePassive("orders").getMessageCount()).isZero();
        assertThatThrownBy(() -> channel.waitForConfirms(50)).isInstanceOf(TimeoutException.class);

        broker.advanceClock(Duration.ofHours(1));
        assertThat(channel.waitForConfirms(30_000)).isTrue();
        assertThat(orders.expect(2)).extracting(Message::text).containsExactly("slow", "behind it");
    }

    @Test
    void aDelayedPublishOutlivesItsChannelAndItsExchange() throws Exception {
        broker.declareExchange("doomed", "fanout");
        broker.faults().delay(Duration.ofHours(1));
        channel.basicPublish("doomed", "", null, new byte[0]);
        publish("kept");
        channel.exchangeDelete("doomed");
        channel.close();
        assertThat(orders.expect().text()).isEqualTo("kept");
    }

    @Test
    void duplicatesOnlyTheKeyItWasGiven() throws Exception {
        QueueProbe other = broker.declareQueue("other");
        broker.embedded().run(inside -> inside.faults().set(Faults.Kind.DUPLICATE, new Faults.Rule(1, "orders", 0)));
        channel.basicPublish("", "other", null, new byte[0]);
        publish("twice");
        publish("once");
        assertThat(orders.expect(3)).extracting(Message::text).containsExactly("twice", "twice", "once");
        assertThat(other.counts().ready()).isEqualTo(1);
    }

    @Test
    void blockedPublishersAreToldAndLoseNothing() throws Exception {
        CompletableFuture<String> reason = new CompletableFuture<>();
        connection.addBlockedListener(reason::complete, () -> {});
        broker.faults().block();
        publish("waiting");
        assertThat(reason.get(30, TimeUnit.SECONDS)).contains("on purpose");
        assertThat(orders.counts().ready()).isZero();
        broker.faults().clear();
        assertThat(orders.expect().text()).isEqualTo("waiting");
    }

    @Test
    void droppedConnectionsGiveBackWhatTheyHeld() throws Exception {
        broker.send("orders", "held");
        channel.basicGet("orders", false);
        assertThat(broker.faults().dropConnections()).isEqualTo(1);
        await().until(() -> !connection.isOpen());
        assertThat(orders.expect().text()).isEqualTo("held");
    }

    @Test
    void oneJumpRunsAChainOfTimesToLive() {
        expiresInto(broker, "first", 10, "second");
        QueueProbe second = expiresInto(broker, "second", 20, "third");
        QueueProbe third = expiresInto(broker, "third", 30, "orders");
        broker.send("first", "retry");

        broker.advanceClock(Duration.ofMinutes(55));
        assertThat(second.counts().ready()).isZero();
        assertThat(third.counts().ready()).isEqualTo(1);
        broker.advanceClock(Duration.ofMinutes(5));
        assertThat(orders.counts().ready()).isEqualTo(1);
    }

    @Test
    void aRestartNeitherRepeatsNorUndoesAJump(@TempDir Path data) throws Exception {
        try (TestBroker durable = new TestBroker(builder -> builder.dataDirectory(data))) {
            durable.declareQueue("orders");
            expiresInto(durable, "retry", 30, "orders");
            durable.advanceClock(Duration.ofDays(1));
            try (Connection client = connect(durable)) {
                client.createChannel().basicPublish("", "retry", MessageProperties.PERSISTENT_BASIC, new byte[1]);
            }
        }
        try (TestBroker durable = new TestBroker(builder -> builder.dataDirectory(data))) {
            durable.advanceClock(Duration.ofMinutes(25));
            assertThat(durable.queue("retry").counts().ready()).isEqualTo(1);
            durable.advanceClock(Duration.ofMinutes(5));
            assertThat(durable.queue("orders").counts().ready()).isEqualTo(1);
        }
    }

    private static QueueProbe expiresInto(TestBroker broker, String queue, int minutes, String next) {
        return broker.declareQueue(
                queue,
                FieldTable.builder()
                        .put("x-message-ttl", minutes * 60_000L)
                        .put("x-dead-letter-exchange", "")
                        .put("x-dead-letter-routing-key", next)
                        .build());
    }

    private static Connection connect(TestBroker broker) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(broker.amqpUrl());
        factory.setAutomaticRecoveryEnabled(false);
        return factory.newConnection();
    }

    private void publish(String body) throws IOException {
        channel.basicPublish("", "orders", null, body.getBytes(UTF_8));
    }
}
