/**
 * The HTTP/1.1 client of the management API, Jolokia and the servlets. The JDK's two clients do not fit: both send
 * some requests a second time when the answer is lost, one hangs on an interim answer, and the other is slow to
 * start. Only WebSocket and SockJS use the JDK's client.
 */
@NullMarked
package mqsh.cli.driver.http;

import org.jspecify.annotations.NullMarked;
