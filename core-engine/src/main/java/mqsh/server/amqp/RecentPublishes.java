package mqsh.server.amqp;

import mqsh.amqp.AmqpFrame;
import org.jspecify.annotations.Nullable;

/**
 * A cache of decoded basic.publish methods. Publishers mostly repeat their exchange and key, so their messages share
 * the strings.
 */
final class RecentPublishes {
    private static final ThreadLocal<RecentPublishes> OF_BROKER = ThreadLocal.withInitial(RecentPublishes::new);
    private static final int SLOT_BITS = 13;
    private static final int MAX_PAYLOAD_BYTES = 128;

    /** Each payload has two neighbouring slots. */
    private final @Nullable PublishMethod[] slots = new PublishMethod[1 << SLOT_BITS];

    private String lastExchange = "";

    private RecentPublishes() {}

    /** All the connections of a broker share one cache, since they run on one thread. */
    static RecentPublishes ofThisBroker() {
        return OF_BROKER.get();
    }

    PublishMethod decode(AmqpFrame frame) {
        if (frame.size < Long.BYTES || frame.size > MAX_PAYLOAD_BYTES) {
            return decodeAnew(frame);
        }
        int first = slot(frame);
        for (int i = first; i <= first + 1; i++) {
            PublishMethod known = slots[i];
            if (known != null && frame.equalsFrom(0, known.payload)) {
                return known;
            }
        }
        PublishMethod decoded = decodeAnew(frame);
        slots[first + 1] = slots[first];
        slots[first] = decoded;
        return decoded;
    }

    private PublishMethod decodeAnew(AmqpFrame frame) {
        PublishMethod decoded = new PublishMethod(frame, lastExchange);
        lastExchange = decoded.exchange;
        return decoded;
    }

    private static int slot(AmqpFrame frame) {
        int last = frame.start + frame.size - Long.BYTES;
        long hash = BigEndian.int64(frame.bytes, last);
        for (int at = frame.start + Integer.BYTES; at < last; at += Long.BYTES) {
            hash = Long.rotateLeft(hash * 0x9E3779B97F4A7C15L, 29) + BigEndian.int64(frame.bytes, at);
        }
        hash = (hash ^ (hash >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L;
        return (int) (hash >>> (Long.SIZE - SLOT_BITS)) & ~1;
    }
}
