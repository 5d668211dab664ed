/**
 * The commands on queues, exchanges, bindings, topics and cluster nodes. Each asks before it destroys messages.
 */
@NullMarked
package mqsh.cli.command.entity;

import org.jspecify.annotations.NullMarked;
