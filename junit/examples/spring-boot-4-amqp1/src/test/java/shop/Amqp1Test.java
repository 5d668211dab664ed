package shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import mqsh.junit.BrokerExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.amqp.AmqpRejectAndDontRequeueException;
import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.Declarables;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.core.TopicExchange;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbitmq.client.RabbitAmqpTemplate;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** An application on spring-rabbitmq-client declares, sends, listens and answers, through the installed jar. */
@SpringBootTest
@DirtiesContext // The application ends with its broker.
class Amqp1Test {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @RegisterExtension
    static final BrokerExtension broker = new BrokerExtension();

    @Autowired
    RabbitAmqpTemplate template;

    @Configuration
    @EnableAutoConfiguration
    static class Shop {
        @Bean
        Declarables topology() {
            TopicExchange shop = new TopicExchange("shop");
            Queue orders = QueueBuilder.durable("orders")
                    .quorum()
                    .deadLetterExchange("")
                    .deadLetterRoutingKey("refused")
                    .build();
            return new Declarables(
                    shop,
                    orders,
                    new Queue("refused"),
                    new Queue("prices"),
                    BindingBuilder.bind(orders).to(shop).with("order.*"));
        }

        @RabbitListener(queues = "orders")
        void refuse(String order) {
            throw new AmqpRejectAndDontRequeueException(order);
        }

        @RabbitListener(queues = "prices")
        String price(String item) {
            return item + " costs 3";
        }
    }

    @DynamicPropertySource
    static void pointAtTheBroker(DynamicPropertyRegistry properties) {
        properties.add("spring.amqp.rabbitmq.address", () -> "127.0.0.1:" + broker.amqpPort());
    }

    @Test
    void whatAListenerRefusesIsDeadLettered() {
        assertThat(template.convertAndSend("shop", "order.placed", "tea"))
                .succeedsWithin(PATIENCE)
                .isEqualTo(true);

        assertThat(broker.queue("refused").within(PATIENCE).expect().text()).isEqualTo("tea");
    }

    @Test
    void aRequestIsAnswered() {
        template.setCompletionTimeout(PATIENCE);
        template.setPublishTimeout(PATIENCE);

        assertThat(template.convertSendAndReceive("prices", "tea"))
                .succeedsWithin(PATIENCE)
                .isEqualTo("tea costs 3");
    }
}
