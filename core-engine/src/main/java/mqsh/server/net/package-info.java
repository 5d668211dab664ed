/** What all protocols share: the one thread that owns the broker and every socket, and a connection's flow control. */
@NullMarked
package mqsh.server.net;

import org.jspecify.annotations.NullMarked;
