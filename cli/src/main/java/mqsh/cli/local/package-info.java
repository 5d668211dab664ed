/**
 * The embedded broker behind {@code mem:} and {@code local}. Both are reached through the AMQP driver like any RabbitMQ;
 * this package only starts them, finds them and stops them. It does the same for the resident process.
 */
@NullMarked
package mqsh.cli.local;

import org.jspecify.annotations.NullMarked;
