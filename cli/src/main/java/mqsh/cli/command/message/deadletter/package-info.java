/**
 * The {@code dead-letters} commands. {@link mqsh.cli.framework} tells them where and why a message failed, and a
 * retry is sent by the same code as a move.
 */
@NullMarked
package mqsh.cli.command.message.deadletter;

import org.jspecify.annotations.NullMarked;
