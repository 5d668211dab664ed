/**
 * The commands that explain, check, compare and apply a topology. They fetch definitions from a file or the management
 * API, leave the reasoning to {@code mqsh.topology}, and print what it finds.
 */
@NullMarked
package mqsh.cli.command.topology;

import org.jspecify.annotations.NullMarked;
