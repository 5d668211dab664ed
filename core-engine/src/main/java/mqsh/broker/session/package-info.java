/**
 * Clients and their sessions: the one door that every protocol uses, and the faults that strike there. It knows no
 * wire format.
 */
@NullMarked
package mqsh.broker.session;

import org.jspecify.annotations.NullMarked;
