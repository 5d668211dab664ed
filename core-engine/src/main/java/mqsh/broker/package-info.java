/**
 * A whole broker: it joins the packages below it, restores them from the journal, and imports and exports definitions.
 * It knows no wire format and starts no thread. One thread owns all of it, and calls {@link
 * mqsh.broker.BrokerNode#endBatch()} after each run of operations.
 */
@NullMarked
package mqsh.broker;

import org.jspecify.annotations.NullMarked;
