/**
 * Which policy RabbitMQ applies to a queue or an exchange, and the settings that result from it and the arguments. It
 * does no I/O.
 */
@NullMarked
package mqsh.model.policy;

import org.jspecify.annotations.NullMarked;
