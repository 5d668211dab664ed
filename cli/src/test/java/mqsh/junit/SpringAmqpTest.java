package mqsh.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.amqp.AmqpRejectAndDontRequeueException;
import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.Declarables;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.core.TopicExchange;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.amqp.RabbitAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.messaging.handler.annotation.SendTo;

/** An ordinary Spring Boot application, which knows nothing of mqsh, tested through the extension. */
class SpringAmqpTest {
    @RegisterExtension
    static final BrokerExtension broker = new BrokerExtension();

    private static ConfigurableApplicationContext application;
    private static QueueProbe invoices;

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration(RabbitAutoConfiguration.class)
    @Import(Billing.class)
    static class Shop {
        @Bean
        Declarables topology() {
            TopicExchange shop = new TopicExchange("shop");
            Queue orders = QueueBuilder.durable("orders")
                    .deadLetterExchange("")
                    .deadLetterRoutingKey("orders.retry")
                    .build();
            Queue retry = QueueBuilder.durable("orders.retry")
                    .ttl(30 * 60_000)
                    .deadLetterExchange("")
                    .deadLetterRoutingKey("orders")
                    .build();
            return new Declarables(
                    shop, orders, retry, BindingBuilder.bind(orders).to(shop).with("order.*"));
        }
    }

    static class Billing {
        final Set<String> billed = ConcurrentHashMap.newKeySet();
        volatile boolean bankIsDown;

        @RabbitListener(queues = "orders")
        @SendTo("shop/invoice.sent")
        String bill(byte[] body) {
            if (bankIsDown) {
                throw new AmqpRejectAndDontRequeueException("the bank is down");
            }
            String order = new String(body, UTF_8);
            return billed.add(order) ? "invoice for " + order : null;
        }
    }

    @BeforeAll
    static void start() {
        application = new SpringApplicationBuilder(Shop.class)
                .web(WebApplicationType.NONE)
                .properties(
                        "spring.rabbitmq.host=127.0.0.1",
                        "spring.rabbitmq.port=" + broker.amqpPort(),
                        "spring.rabbitmq.publisher-confirm-type=correlated",
                        "spring.main.banner-mode=off")
                .run();
        invoices = broker.watch("shop", "invoice.#").within(Cli.PATIENCE);
    }

    @AfterAll
    static void stop() {
        application.close();
    }

    @Test
    void aFailedOrderIsRetriedAfterHalfAnHour() {
        Billing billing = application.getBean(Billing.class);
        billing.bankIsDown = true;
        broker.send("shop", "order.placed", "A");
        broker.queue("orders.retry").within(Cli.PATIENCE).awaitMessages(1);
        billing.bankIsDown = false;

        broker.advanceClock(Duration.ofMinutes(30));
        assertThat(invoices.expect().text()).isEqualTo("invoice for A");
    }

    @Test
    void anOrderThatComesTwiceIsBilledOnce() {
        long before = broker.queue("orders").counts().acknowledged();
        broker.faults().duplicate(1);
        broker.send("shop", "order.placed", "B");
        broker.queue("orders").within(Cli.PATIENCE).awaitEmpty();

        assertThat(broker.queue("orders").counts().acknowledged()).isEqualTo(before + 2);
        assertThat(invoices.expect().text()).isEqualTo("invoice for B");
        invoices.within(Duration.ZERO).expectNone();
    }

    @Test
    void theListenerComesBackAfterALostConnection() {
        assertThat(broker.faults().dropConnections()).isPositive();
        broker.send("shop", "order.placed", "C");
        assertThat(invoices.expect().text()).isEqualTo("invoice for C");
        broker.queue("orders").within(Cli.PATIENCE).awaitEmpty();
    }

    @Test
    void aPublisherSeesANack() throws Exception {
        broker.faults().nack(1);
        CorrelationData outcome = new CorrelationData();
        application.getBean(RabbitTemplate.class).convertAndSend("shop", "order.placed", "D", outcome);
        assertThat(outcome.getFuture().get(60, TimeUnit.SECONDS).isAck()).isFalse();
    }

    @RepeatedTest(2)
    void whatOneTestLeavesTheNextDoesNotFind() {
        assertThat(broker.queue("orders.retry").counts().ready()).isZero();
        broker.send("orders.retry", "left behind");
    }
}
