package mqsh.queue;

import java.util.function.Supplier;
import mqsh.model.Message;

/**
 * A ready message, looked at where it is.
 *
 * @param id tells it from the others in its queue
 * @param content may read the disk, and works until the queue changes
 */
public record WaitingMessage(long id, Supplier<Message> content) {}
