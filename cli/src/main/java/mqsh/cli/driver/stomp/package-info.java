/**
 * Any STOMP server, over TCP, TLS or WebSocket. Its CONNECTED frame picks a {@link mqsh.cli.driver.stomp.Server}, which
 * knows all that is particular to its kind; nothing else asks what kind it is.
 */
@NullMarked
package mqsh.cli.driver.stomp;

import org.jspecify.annotations.NullMarked;
