package mqsh.cli.driver.stomp;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.publishing.EnqueueCount;
import mqsh.model.Message;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/**
 * How to send to one destination.
 *
 * @param address the headers that name it
 * @param receipts the server answers each message
 * @param confirms a receipt means that the message was not dropped as unroutable
 * @param arrivals if not null, checks the receipts against the queue's enqueue counter
 */
record StompRoute(
        Destination destination,
        Map<String, String> address,
        boolean receipts,
        boolean confirms,
        Admission admission,
        @Nullable EnqueueCount arrivals) {

    /** Fails for messages that the destination would not keep, or would drop others for. */
    interface Admission {
        Admission ANY = new Admission() {};

        default void expect(long messages) {}

        default void admit(Message message) {}
    }

    StompRoute(Destination destination, String path, boolean receipts) {
        this(destination, Map.of(Frame.DESTINATION, path), receipts, receipts, Admission.ANY, null);
    }

    StompRoute with(String header, String value) {
        Map<String, String> more = new LinkedHashMap<>(address);
        more.put(header, value);
        return new StompRoute(destination, more, receipts, confirms, admission, arrivals);
    }

    StompRoute unconfirmed() {
        return new StompRoute(destination, address, receipts, false, admission, arrivals);
    }

    StompRoute admitting(Admission check) {
        return new StompRoute(destination, address, receipts, confirms, check, arrivals);
    }

    StompRoute counted(LongSupplier count) {
        return new StompRoute(
                destination, address, receipts, confirms, admission, new EnqueueCount(destination, count));
    }
}
