/**
 * The interactive shell and scripts. Both split lines into words and hand them to a {@link mqsh.cli.command.Session}, so
 * every command works here as it does on its own, over connections that stay open.
 */
@NullMarked
package mqsh.cli.shell;

import org.jspecify.annotations.NullMarked;
