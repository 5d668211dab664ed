/**
 * Shares the broker's one thread among all its work, and keeps deadlines on an injected clock. It starts no thread.
 */
@NullMarked
package mqsh.schedule;

import org.jspecify.annotations.NullMarked;
