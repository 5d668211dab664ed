package mqsh.store;

import java.util.IdentityHashMap;

/** The large bodies that connections have yet to finish sending. Each counts once, however many are sending it. */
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

    /** For a protocol that must encode a body anew for each client. A negative number gives the memory back. */
    public void addCopy(long size) {
        copiedBytes += size;
    }

    /** Further large bodies wait in their queues. */
    public boolean isFull() {
        return bytes + copiedBytes > limitBytes;
    }

    /** Only what cannot wait, such as a returned message, takes it this far. */
    public boolean isOverfull() {
        return bytes > 2 * limitBytes;
    }

    long bytes() {
        return bytes;
    }

    /** Whether sending it once more would take no further memory. */
    boolean contains(byte[] body) {
        return copiedBytes == 0 && senders.containsKey(body);
    }
}
