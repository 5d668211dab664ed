/** The live view of queues. It needs only a driver's queue listing, and runs other commands for one queue's details. */
@NullMarked
package mqsh.cli.command.top;

import org.jspecify.annotations.NullMarked;
