/**
 * The {@code send} command, and the options that describe a new message and how it is published. Nothing here reads
 * from a broker.
 */
@NullMarked
package mqsh.cli.command.message.send;

import org.jspecify.annotations.NullMarked;
