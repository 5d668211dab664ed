/** How the broker refuses, in AMQP's codes and RabbitMQ's words. Other protocols translate them. */
@NullMarked
package mqsh.broker.error;

import org.jspecify.annotations.NullMarked;
