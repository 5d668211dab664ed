/**
 * The HTTP listener. It refuses foreign web pages, limits the size of requests, and hands each request to an
 * {@link mqsh.server.http.Endpoint}. It runs on the broker's thread, and sends a response only when the batch that
 * produced the response is in the journal.
 */
@NullMarked
package mqsh.server.http;

import org.jspecify.annotations.NullMarked;
