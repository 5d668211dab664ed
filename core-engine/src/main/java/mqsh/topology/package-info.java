/**
 * Loads definitions into the router that delivers messages, so that they can be questioned without a broker. The
 * packages below explain routes, lint, compare and draw. None of them does I/O, and none is thread-safe.
 */
@NullMarked
package mqsh.topology;

import org.jspecify.annotations.NullMarked;
