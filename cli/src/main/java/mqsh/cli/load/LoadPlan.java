package mqsh.cli.load;

import java.time.Duration;
import mqsh.cli.driver.Destination;
import mqsh.model.MessageProperties;

/**
 * The load to apply.
 *
 * @param rate messages a second from all publishers together; infinite for as fast as possible
 * @param count stops earlier, after this many from all publishers together
 * @param inFlight how many messages may be sent and not yet received
 */
public record LoadPlan(
        Destination destination,
        int publishers,
        int consumers,
        int bodyBytes,
        MessageProperties properties,
        double rate,
        Duration duration,
        long count,
        long inFlight) {

    public static final int MIN_BODY_BYTES = BodyStamp.BYTES;
    public static final int MAX_CLIENTS = BodyStamp.MAX_PUBLISHERS;

    /** How often each message should arrive: a queue shares its messages, and a topic copies them. */
    int copies() {
        return destination.holdsMessages() ? Math.min(1, consumers) : consumers;
    }
}
