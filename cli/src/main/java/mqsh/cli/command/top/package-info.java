/** The live view of queues. It needs only a driver's queue listing, so it works on every broker that has one. */
@NullMarked
package mqsh.cli.command.top;

import org.jspecify.annotations.NullMarked;
