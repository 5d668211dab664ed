/**
 * RabbitMQ, and so the embedded broker too, on RabbitMQ's Java client. The client does the handshake, heartbeats and
 * declarations; messages bypass it in {@link mqsh.cli.driver.amqp.ContentFrames}, which batches them and keeps their bytes.
 * The management API is used where it answers, and sending and receiving never need it.
 */
@NullMarked
package mqsh.cli.driver.amqp;

import org.jspecify.annotations.NullMarked;
