/**
 * The commands that list, create and delete queues, exchanges and bindings. Each asks before it destroys messages.
 */
@NullMarked
package mqsh.cli.command.entity;

import org.jspecify.annotations.NullMarked;
