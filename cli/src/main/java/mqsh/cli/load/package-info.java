/**
 * Loads a broker through the driver interfaces, and checks each message that comes back: its latency, and whether it
 * was lost, duplicated or reordered. It prints nothing itself.
 */
@NullMarked
package mqsh.cli.load;

import org.jspecify.annotations.NullMarked;
