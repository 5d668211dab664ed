/**
 * RabbitMQ, and so the embedded broker too, over the connections of {@link mqsh.cli.driver.amqp.client}.
 * The management API is used where it answers, and sending and receiving never need it.
 */
@NullMarked
package mqsh.cli.driver.amqp;

import org.jspecify.annotations.NullMarked;
