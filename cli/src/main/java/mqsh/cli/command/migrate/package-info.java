/**
 * {@code queue migrate}. All its state is on the broker, in a {@link mqsh.cli.command.migrate.HoldingQueues}, and each step can
 * be repeated, so the same command finishes a run that was cut short anywhere.
 */
@NullMarked
package mqsh.cli.command.migrate;

import org.jspecify.annotations.NullMarked;
