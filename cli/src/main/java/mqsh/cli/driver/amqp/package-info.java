/**
 * The driver for RabbitMQ and the embedded broker, over the connections of {@link mqsh.cli.driver.amqp.client}. It uses
 * the management API if that answers, but sending and receiving work without it.
 */
@NullMarked
package mqsh.cli.driver.amqp;

import org.jspecify.annotations.NullMarked;
