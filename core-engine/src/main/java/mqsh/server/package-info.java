/**
 * The embedded broker as a library: {@link mqsh.server.EmbeddedBroker} starts a broker and its listeners. The packages
 * below it each translate one protocol into the broker's sessions.
 */
@NullMarked
package mqsh.server;

import org.jspecify.annotations.NullMarked;
