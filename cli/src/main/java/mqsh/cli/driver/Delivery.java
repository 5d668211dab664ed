package mqsh.cli.driver;

import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * A message on its way from a source.
 *
 * @param queue where it was waiting; null for a topic, an exchange or a private queue
 * @param tag the source's own handle, such as a delivery tag or a line number
 * @param receivedMillis when it was heard, for live traffic; 0 for a message that was waiting
 */
public record Delivery(@Nullable String queue, Message message, boolean redelivered, long tag, long receivedMillis) {
    /** A message that comes from no broker. */
    public static Delivery of(Message message, long tag) {
        return new Delivery(null, message, false, tag, 0);
    }

    public Delivery withTag(long other) {
        return new Delivery(queue, message, redelivered, other, receivedMillis);
    }

    public Delivery with(Message changed) {
        return new Delivery(queue, changed, redelivered, tag, receivedMillis);
    }
}
