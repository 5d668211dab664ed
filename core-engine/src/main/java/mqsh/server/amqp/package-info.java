/** AMQP 0-9-1 with RabbitMQ's extensions: frames in, calls on the broker's sessions, frames out. */
@NullMarked
package mqsh.server.amqp;

import org.jspecify.annotations.NullMarked;
