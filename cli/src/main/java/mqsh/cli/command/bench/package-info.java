/** The {@code bench} command: its options, the queue that it works in, and its report. */
@NullMarked
package mqsh.cli.command.bench;

import org.jspecify.annotations.NullMarked;
