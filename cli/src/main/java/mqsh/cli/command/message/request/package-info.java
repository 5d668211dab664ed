/**
 * The {@code request} and {@code reply} commands, which both send and read.
 */
@NullMarked
package mqsh.cli.command.message.request;

import org.jspecify.annotations.NullMarked;
