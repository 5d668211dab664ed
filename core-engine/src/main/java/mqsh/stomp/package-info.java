/**
 * STOMP on the wire, for the embedded broker and the driver alike: frames, and how a message's properties travel as
 * headers. It does no I/O, and depends on the model alone.
 */
@NullMarked
package mqsh.stomp;

import org.jspecify.annotations.NullMarked;
