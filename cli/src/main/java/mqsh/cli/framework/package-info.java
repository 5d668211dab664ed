/**
 * Where a failed message came from, why it failed, and the form in which it is sent again: as a broker or a messaging
 * framework recorded it. Each framework is one class, listed in {@link mqsh.cli.framework.FailedMessages}. Nothing here sends or
 * takes a message.
 */
@NullMarked
package mqsh.cli.framework;

import org.jspecify.annotations.NullMarked;
