/**
 * How a command line becomes a running command, the same for one-shot use, the shell and scripts. The commands themselves
 * are small picocli classes in the packages below: each implements {@link mqsh.cli.command.Action} and gets all that it
 * needs from its {@link mqsh.cli.command.Invocation}.
 */
@NullMarked
package mqsh.cli.command;

import org.jspecify.annotations.NullMarked;
