/**
 * RabbitMQ's management API, below {@code /api}. Each {@code …Routes} class serves one kind of resource. Long responses
 * are written in turns with the broker's other work.
 */
@NullMarked
package mqsh.server.management;

import org.jspecify.annotations.NullMarked;
