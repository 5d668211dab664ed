/**
 * AMQP 1.0 for the server and the driver: frames and session windows over Qpid's codec, a message's sections, and their
 * conversion to and from the broker's messages. It has no threads and no sockets.
 */
@NullMarked
package mqsh.amqp1;

import org.jspecify.annotations.NullMarked;
