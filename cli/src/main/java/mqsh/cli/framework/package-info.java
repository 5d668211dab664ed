/**
 * Reads where and why a message failed, as a broker or a messaging framework recorded it, and prepares the message for
 * a retry. Each framework is one class, listed in {@link mqsh.cli.framework.FailedMessages}. Nothing here sends or
 * takes a message.
 */
@NullMarked
package mqsh.cli.framework;

import org.jspecify.annotations.NullMarked;
