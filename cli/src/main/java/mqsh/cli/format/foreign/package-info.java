/** Messages as other tools have saved them: RabbitMQ's management API, both generations of rabbitmqadmin, and rabtap. */
@NullMarked
package mqsh.cli.format.foreign;

import org.jspecify.annotations.NullMarked;
