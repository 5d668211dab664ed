package mqsh.routing;

import mqsh.model.FieldValue;
import mqsh.model.Message;

/** The {@code x-delay} header, by which a message asks a delayed-message exchange to keep it. */
public final class Delay {
    public static final String HEADER = "x-delay";

    private static final long MAX_MILLIS = 0xFFFF_FFFFL;

    private Delay() {}

    /**
     * The delay, or zero if the header is missing or out of the range of RabbitMQ's plugin. It may be any number, or
     * text that holds one.
     */
    public static long millisOf(Message message) {
        FieldValue delay = message.properties().header(HEADER);
        try {
            long millis = delay == null ? 0 : (long) Double.parseDouble(delay.toString());
            return millis > 0 && millis <= MAX_MILLIS ? millis : 0;
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
