package mqsh.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(BrokerPerTest.class)
class BrokerPerTestTest {
    private static final List<EmbeddedBroker> used = new ArrayList<>();

    private QueueProbe orders;

    @BeforeEach
    void declare(TestBroker broker) {
        orders = broker.declareQueue("orders");
        used.add(broker.embedded());
    }

    @AfterAll
    static void everyTestHadItsOwnBrokerAndAllAreStopped() {
        assertThat(used).doesNotHaveDuplicates();
        for (EmbeddedBroker broker : used) {
            assertThatThrownBy(() -> new Socket(InetAddress.getLoopbackAddress(), broker.port(Protocol.AMQP)).close())
                    .isInstanceOf(ConnectException.class);
        }
    }

    @RepeatedTest(2)
    void takesWhatMatchesAndLeavesTheRestInOrder(TestBroker broker) {
        List.of("a", "b", "c").forEach(body -> broker.send("orders", body));
        orders.where(message -> message.text().equals("b")).expect();
        assertThat(orders.counts().ready()).isEqualTo(2);
        assertThat(orders.expect().text()).isEqualTo("a");
    }

    @Test
    void aFailureShowsWhatCameInstead(TestBroker broker) {
        broker.send("orders", "cancelled");
        QueueProbe brief = orders.within(Duration.ofMillis(20));
        assertThatThrownBy(brief.where(message -> message.text().equals("paid"))::expect)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("queue 'orders'", "did not match", "cancelled");
        assertThatThrownBy(brief::awaitEmpty).hasMessageContaining("1 ready");
        assertThatThrownBy(brief::expectNone).hasMessageContaining("cancelled");
        brief.expectNone();
    }

    @Test
    void waitsForAConsumer(TestBroker broker) throws Exception {
        assertThatThrownBy(() -> orders.within(Duration.ZERO).awaitConsumers(1)).hasMessageContaining("0 consumers");
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(broker.amqpUrl());
        try (Connection connection = factory.newConnection()) {
            connection.createChannel().basicConsume("orders", (tag, delivery) -> {}, tag -> {});
            orders.awaitConsumers(1);
        }
    }

    @Test
    void anExtensionStartsWithTheDefinitionsInAFile(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("topology.yaml"), "queues: [{name: invoices}]");
        try (TestBroker seeded = BrokerExtension.withDefinitions(file)) {
            seeded.send("invoices", "due");
            assertThat(seeded.queue("invoices").expect().text()).isEqualTo("due");
        }
    }

    @Test
    void aMisspeltQueueNeverPasses(TestBroker broker) {
        assertThatThrownBy(broker.queue("ordres").within(Duration.ZERO)::expectNone)
                .hasMessageContainingAll("no queue 'ordres'", "[orders]");
        assertThatThrownBy(() -> broker.send("ordres", "lost")).hasMessageContaining("reached no queue");
    }

    @Test
    void aFilterThatThrowsLosesNothing(TestBroker broker) {
        broker.send("orders", "not a number");
        assertThatThrownBy(orders.where(message -> Integer.parseInt(message.text()) > 0)::expect)
                .isInstanceOf(NumberFormatException.class);
        assertThat(orders.counts().ready()).isEqualTo(1);
    }

    @Test
    void theClockShowsAJump(TestBroker broker) {
        Instant before = broker.clock().instant();
        broker.advanceClock(Duration.ofDays(2));
        assertThat(broker.clock().instant()).isAfterOrEqualTo(before.plus(Duration.ofDays(2)));
    }
}
