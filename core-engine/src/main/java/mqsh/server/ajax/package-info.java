/**
 * ActiveMQ's Ajax protocol, below {@code /amq}. Each browser window is one client of the broker.
 */
@NullMarked
package mqsh.server.ajax;

import org.jspecify.annotations.NullMarked;
