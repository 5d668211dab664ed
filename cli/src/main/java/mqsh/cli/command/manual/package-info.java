/**
 * The command reference, taken from the command tree and written as Markdown or as man pages. It says what the help
 * pages say, and holds no text about any one command.
 */
@NullMarked
package mqsh.cli.command.manual;

import org.jspecify.annotations.NullMarked;
