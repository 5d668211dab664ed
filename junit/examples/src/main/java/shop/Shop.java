package shop;

import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.Declarables;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.core.TopicExchange;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** An ordinary Spring Boot application, which knows nothing of mqsh. A failed order is tried again after half an hour. */
@SpringBootApplication
class Shop {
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
