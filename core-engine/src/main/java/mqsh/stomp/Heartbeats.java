package mqsh.stomp;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** One side's {@code heart-beat} header: how often it can send, and how often it wants to hear. Zero is never. */
public record Heartbeats(long sendMillis, long receiveMillis) {
    public static final String HEADER = "heart-beat";

    private static final Pattern FORM = Pattern.compile("\\s*(\\d{1,10})\\s*,\\s*(\\d{1,10})\\s*");

    public static Heartbeats parse(@Nullable String header) {
        Matcher parts = FORM.matcher(header == null ? "0,0" : header);
        if (!parts.matches()) {
            throw new InvalidValueException(
                    "the heart-beat header must be two numbers of milliseconds, as 10000,10000");
        }
        return new Heartbeats(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)));
    }

    /** What this side must do, given the other side's header. */
    public Heartbeats agreedWith(Heartbeats peer) {
        return new Heartbeats(slower(sendMillis, peer.receiveMillis), slower(receiveMillis, peer.sendMillis));
    }

    /** After this long in silence the peer counts as gone: two and a half intervals. */
    public long maxSilenceMillis() {
        return receiveMillis * 5 / 2;
    }

    private static long slower(long one, long other) {
        return one == 0 || other == 0 ? 0 : Math.max(one, other);
    }

    @Override
    public String toString() {
        return sendMillis + "," + receiveMillis;
    }
}
