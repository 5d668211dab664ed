package shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import mqsh.junit.BrokerExtension;
import mqsh.junit.QueueProbe;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = "spring.rabbitmq.publisher-confirm-type=correlated")
@DirtiesContext // The application ends with its broker.
class BillingTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @RegisterExtension
    static final BrokerExtension broker = new BrokerExtension();

    @Autowired
    Billing billing;

    @Autowired
    RabbitTemplate template;

    QueueProbe invoices;

    @DynamicPropertySource
    static void pointAtTheBroker(DynamicPropertyRegistry properties) {
        properties.add("spring.rabbitmq.host", () -> "127.0.0.1");
        properties.add("spring.rabbitmq.port", broker::amqpPort);
    }

    @BeforeEach
    void watch() {
        invoices = broker.watch("shop", "invoice.#").within(PATIENCE);
    }

    @Test
    void aFailedOrderIsRetriedAfterHalfAnHour() {
        billing.bankIsDown = true;
        broker.send("shop", "order.placed", "A");
        broker.queue("orders.retry").within(PATIENCE).awaitMessages(1);
        billing.bankIsDown = false;

        broker.advanceClock(Duration.ofMinutes(30));
        assertThat(invoices.expect().text()).isEqualTo("invoice for A");
    }

    @Test
    void anOrderThatComesTwiceIsBilledOnce() {
        broker.faults().duplicate(1);
        broker.send("shop", "order.placed", "B");
        broker.queue("orders").within(PATIENCE).awaitEmpty();

        broker.queue("orders").within(Duration.ZERO).expectExactly(2);
        assertThat(invoices.expect().text()).isEqualTo("invoice for B");
        invoices.within(Duration.ZERO).expectNone();
    }

    @Test
    void theListenerComesBackAfterALostConnection() {
        assertThat(broker.faults().dropConnections()).isPositive();
        broker.send("shop", "order.placed", "C");
        assertThat(invoices.expect().text()).isEqualTo("invoice for C");
        broker.queue("orders").within(PATIENCE).awaitEmpty();
    }

    @Test
    void aPublisherSeesANack() throws Exception {
        broker.faults().nack(1);
        CorrelationData outcome = new CorrelationData();
        template.convertAndSend("shop", "order.placed", "D", outcome);
        assertThat(outcome.getFuture().get(60, TimeUnit.SECONDS).isAck()).isFalse();
    }

    @RepeatedTest(2)
    void whatOneTestLeavesTheNextDoesNotFind() {
        assertThat(broker.queue("orders.retry").counts().ready()).isZero();
        broker.send("orders.retry", "left behind");
    }
}
