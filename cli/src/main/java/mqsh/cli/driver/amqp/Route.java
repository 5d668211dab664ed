package mqsh.cli.driver.amqp;

import mqsh.cli.driver.Destination;

/**
 * A destination in AMQP's terms.
 *
 * @param mandatory whether reaching no queue is an error
 */
public record Route(String exchange, String key, boolean mandatory) {
    private static final String TOPICS = "amq.topic";

    /** RabbitMQ may return a direct reply as unroutable although it was delivered. */
    private static final String DIRECT_REPLY = "amq.rabbitmq.reply-to.";

    public static Route of(Destination destination) {
        if (destination instanceof Destination.Exchange exchange) {
            return new Route(exchange.name(), exchange.key(), true);
        }
        return destination instanceof Destination.Topic topic
                ? new Route(TOPICS, topic.name(), false)
                : new Route("", destination.name(), !destination.name().startsWith(DIRECT_REPLY));
    }

    /** Whether it goes straight to the queue that the key names. */
    public boolean isQueue() {
        return exchange.isEmpty();
    }
}
