/**
 * The options that say how bodies are encoded, and the running of a user's shell command on a body. Nothing here
 * talks to a broker.
 */
@NullMarked
package mqsh.cli.command.message.body;

import org.jspecify.annotations.NullMarked;
