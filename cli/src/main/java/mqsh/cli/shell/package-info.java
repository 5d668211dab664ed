/**
 * The interactive shell and scripts. Both hand statements to an {@link mqsh.cli.shell.Interpreter}, which runs them in a
 * {@link mqsh.cli.command.Session}, so every command works here as it does on its own, over connections that stay open.
 */
@NullMarked
package mqsh.cli.shell;

import org.jspecify.annotations.NullMarked;
