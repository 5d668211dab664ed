package mqsh.amqp1;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A view of the frame being handled. The decoder reuses it, so whatever must last is copied out. */
public final class Amqp1Frame {
    public int channel;
    /** Null in a heartbeat. */
    public @Nullable Object performative;

    public byte[] bytes = Payload.NOTHING;
    public int payloadFrom;
    public int to;
    int from;

    /** The performative's fields with their exact types. */
    public List<Encoded> fields() {
        return Encoded.at(bytes, from, payloadFrom).described().elements();
    }
}
