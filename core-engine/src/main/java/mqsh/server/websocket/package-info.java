/**
 * STOMP over WebSocket, at {@code /ws}. After the handshake, the STOMP server handles the connection.
 */
@NullMarked
package mqsh.server.websocket;

import org.jspecify.annotations.NullMarked;
