/**
 * Moves messages from a {@link mqsh.cli.driver.Source} through a filter to a {@link mqsh.cli.pipeline.Sink}. Every command
 * that handles messages is one {@link mqsh.cli.pipeline.Pump}, which holds the rule that a message is acknowledged only
 * once its sink has made it safe.
 */
@NullMarked
package mqsh.cli.pipeline;

import org.jspecify.annotations.NullMarked;
