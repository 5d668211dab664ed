/**
 * STOMP 1.0 to 1.2, with RabbitMQ's destinations and Spring's conventions. It turns frames into calls on the broker's
 * sessions, on the broker's thread, whether they came over TCP or a WebSocket.
 */
@NullMarked
package mqsh.server.stomp;

import org.jspecify.annotations.NullMarked;
