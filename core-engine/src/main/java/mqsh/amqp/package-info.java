/**
 * AMQP 0-9-1's frames and methods, for the server and the command's driver alike. It has no threads and no sockets, and
 * input that it cannot read is an {@link mqsh.model.InvalidValueException}.
 */
@NullMarked
package mqsh.amqp;

import org.jspecify.annotations.NullMarked;
