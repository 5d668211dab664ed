/**
 * The client of RabbitMQ's management API, which the embedded broker serves too. It is a capability of the AMQP driver:
 * a command gets it with {@code invocation.management()}.
 */
@NullMarked
package mqsh.cli.driver.management;

import org.jspecify.annotations.NullMarked;
