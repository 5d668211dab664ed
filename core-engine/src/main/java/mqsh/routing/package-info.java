/**
 * Decides which queues a message reaches. A matcher lists the bindings of one exchange that a message follows; the
 * router alone handles duplicates, cycles and alternate exchanges. It has no threads and no I/O, and is not thread-safe.
 */
@NullMarked
package mqsh.routing;

import org.jspecify.annotations.NullMarked;
