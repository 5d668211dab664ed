/**
 * MQTT 3.1.1 and 5 as RabbitMQ's plugin speaks them: a topic is a key of {@code amq.topic}, and a session is a queue for
 * each QoS, whose bindings are its subscriptions. All that lasts is in the broker, so nothing here outlives a connection.
 */
@NullMarked
package mqsh.server.mqtt;

import org.jspecify.annotations.NullMarked;
