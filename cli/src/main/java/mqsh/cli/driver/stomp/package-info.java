/**
 * Any STOMP server, over TCP, TLS or WebSocket. What a server can do is read from its CONNECTED frame, and {@link
 * mqsh.cli.driver.stomp.Dialect} spells its destinations.
 */
@NullMarked
package mqsh.cli.driver.stomp;

import org.jspecify.annotations.NullMarked;
