/**
 * Virtual hosts, users and sessions: the one door that every protocol uses. It knows no wire format and starts no
 * thread. One thread owns all of it, and calls {@link mqsh.broker.Broker#endBatch()} after each run of operations.
 */
@NullMarked
package mqsh.broker;

import org.jspecify.annotations.NullMarked;
