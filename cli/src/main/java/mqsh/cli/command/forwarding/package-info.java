/** The commands for RabbitMQ's shovels and federation. No password of a URI is printed. */
@NullMarked
package mqsh.cli.command.forwarding;

import org.jspecify.annotations.NullMarked;
