/**
 * The commands for the embedded broker: {@code serve} runs it in the foreground, {@code local} looks after the one in
 * the background, and {@code fault} makes either misbehave.
 */
@NullMarked
package mqsh.cli.command.server;

import org.jspecify.annotations.NullMarked;
