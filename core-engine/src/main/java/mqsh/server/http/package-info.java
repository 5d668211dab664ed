/**
 * The HTTP listener: one guard against foreign pages, limits on requests, and the endpoints behind them. It all runs on
 * the broker's thread, and an answer leaves only when the batch that produced it is in the journal.
 */
@NullMarked
package mqsh.server.http;

import org.jspecify.annotations.NullMarked;
