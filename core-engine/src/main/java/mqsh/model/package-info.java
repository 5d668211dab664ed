/**
 * Immutable values: messages, AMQP's typed fields, and the things a topology is made of. Definitions convert to and
 * from tables with RabbitMQ's field names, which serves both JSON and the journal. It depends on {@code mqsh.pattern} alone.
 */
@NullMarked
package mqsh.model;

import org.jspecify.annotations.NullMarked;
