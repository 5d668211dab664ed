package mqsh.cli.driver.amqp;

import mqsh.cli.driver.Destination;
import mqsh.model.entity.ExchangeDefinition;

/**
 * A destination in AMQP's terms.
 *
 * @param mandatory whether reaching no queue is an error
 */
public record AmqpRoute(String exchange, String key, boolean mandatory) {
    private static final String TOPICS = ExchangeDefinition.AMQ_TOPIC;

    /** RabbitMQ may return a direct reply as unroutable although it was delivered. */
    private static final String DIRECT_REPLY = "amq.rabbitmq.reply-to.";

    public static AmqpRoute of(Destination destination) {
        if (destination instanceof Destination.Exchange exchange) {
            return new AmqpRoute(exchange.name(), exchange.key(), true);
        }
        return destination instanceof Destination.Topic topic
                ? new AmqpRoute(TOPICS, topic.name(), false)
                : new AmqpRoute("", destination.name(), !destination.name().startsWith(DIRECT_REPLY));
    }

    /** Whether it goes straight to the queue that the key names. */
    public boolean isQueue() {
        return exchange.isEmpty();
    }
}
