/**
 * One queue's order, priorities, expiry, limits and consumers. It keeps entries and asks the store for their content.
 * Time comes from an injected clock, and only the broker's thread calls it.
 */
@NullMarked
package mqsh.queue;

import org.jspecify.annotations.NullMarked;
