/**
 * AMQP 1.0, as RabbitMQ 4 speaks it on the AMQP port. Each link to a queue or an exchange is one session of the broker.
 * Nothing here is loaded until a client sends this protocol's header.
 */
@NullMarked
package mqsh.server.amqp1;

import org.jspecify.annotations.NullMarked;
