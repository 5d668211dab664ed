/**
 * ActiveMQ Artemis over its core protocol. Sending and reading need only the queries that any client may make; listing and
 * purging go through the management address, on the same connection.
 */
@NullMarked
package mqsh.cli.driver.jms.artemis;

import org.jspecify.annotations.NullMarked;
