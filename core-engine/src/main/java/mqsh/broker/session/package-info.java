/**
 * Clients and their sessions, through which every protocol publishes, consumes and declares, and the faults that can be
 * injected into them. It knows no wire format.
 */
@NullMarked
package mqsh.broker.session;

import org.jspecify.annotations.NullMarked;
