/**
 * The commands that handle messages, in one package for each job. Each command joins a source to a sink with a
 * {@link mqsh.cli.pipeline.Pump}, and knows no particular kind of broker. This package holds the options that name
 * an exchange, which most of them share.
 */
@NullMarked
package mqsh.cli.command.message;

import org.jspecify.annotations.NullMarked;
