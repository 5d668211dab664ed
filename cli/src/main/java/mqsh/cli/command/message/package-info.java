/**
 * The commands that send, read and move messages, and the groups of options that they share. Each puts a source and a
 * sink together in a {@link mqsh.cli.pipeline.Pump}, and knows no particular kind of broker.
 */
@NullMarked
package mqsh.cli.command.message;

import org.jspecify.annotations.NullMarked;
