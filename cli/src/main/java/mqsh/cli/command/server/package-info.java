/**
 * The commands that run the embedded broker: {@code serve} in the foreground, and {@code local} for the one in the
 * background.
 */
@NullMarked
package mqsh.cli.command.server;

import org.jspecify.annotations.NullMarked;
