/** The command that follows {@code --} on a line, and the process that runs it. */
@NullMarked
package mqsh.cli.command.child;

import org.jspecify.annotations.NullMarked;
