/**
 * What a browser talks to on the HTTP port: STOMP over WebSocket, ActiveMQ's Ajax protocol, and the broker's own page.
 * Requests arrive here only once the HTTP server has checked their origin and host.
 */
@NullMarked
package mqsh.server.web;

import org.jspecify.annotations.NullMarked;
