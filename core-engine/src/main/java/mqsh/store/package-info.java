/**
 * Holds messages for the queues: in memory, and in a checksummed, append-only journal when there is a data folder
 * (docs/journal.md). Only the broker's thread calls it; one thread of its own waits for the disk.
 */
@NullMarked
package mqsh.store;

import org.jspecify.annotations.NullMarked;
