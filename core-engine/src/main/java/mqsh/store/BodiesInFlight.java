package mqsh.store;

import java.util.IdentityHashMap;

/**
 * The large bodies that connections have yet to finish sending. Each counts once, however many connections are sending
 * it.
 */
public final class BodiesInFlight {
    /** A smaller body is copied for each connection, which is cheaper than tracking it. */
    public static final int SHARED_FROM_BYTES = 8 << 10;

    private final long limitBytes = Runtime.getRuntime().maxMemory() / 8;
    private final IdentityHashMap<byte[], Integer> senders = new IdentityHashMap<>();
    private long bytes;
    private long copiedBytes;

    BodiesInFlight() {}

    public void add(byte[] body) {
        bytes += senders.merge(body, 1, Integer::sum) == 1 ? body.length : 0;
    }

    public void remove(byte[] body) {
        bytes -= senders.computeIfPresent(body, (unused, count) -> count == 1 ? null : count - 1) == null
                ? body.length
                : 0;
    }

    /** Counts the memory of a body that a protocol encodes anew for each client. A negative size releases it. */
    public void addCopy(long size) {
        copiedBytes += size;
    }

    /** Whether further large messages must wait in their queues. */
    public boolean isFull() {
        return bytes + copiedBytes > limitBytes;
    }

    /** Whether twice the limit is in use. Only bodies that cannot wait, such as returned messages, cause that. */
    public boolean isOverfull() {
        return bytes > 2 * limitBytes;
    }

    long bytes() {
        return bytes;
    }

    /** Whether sending this body to one more client would take no further memory. */
    boolean contains(byte[] body) {
        return copiedBytes == 0 && senders.containsKey(body);
    }
}
