/**
 * Explains what the router does with one message: the queues and the paths to them, where they would dead-letter it,
 * and why it missed the others.
 */
@NullMarked
package mqsh.topology.route;

import org.jspecify.annotations.NullMarked;
