/**
 * Which policy RabbitMQ applies to a queue or an exchange, and what it adds up to with the arguments. It does no I/O.
 */
@NullMarked
package mqsh.model.policy;

import org.jspecify.annotations.NullMarked;
