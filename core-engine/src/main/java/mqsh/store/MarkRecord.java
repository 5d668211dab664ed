package mqsh.store;

import mqsh.model.FieldReader;
import mqsh.model.FieldWriter;

/**
 * Gathers the payload of a SETTLED, DELIVERED or FAILED record: a queue's id, then message ids, each as a zigzag
 * varint of its difference from the one before. An acknowledgement thus usually costs one byte, and a queue can be
 * emptied on a disk that is nearly full.
 */
final class MarkRecord {
    private static final int MAX_BYTES = 64 << 10;

    final RecordType type;
    final FieldWriter payload = new FieldWriter();
    private final long queueId;
    private long previousId;

    interface Visitor {
        void marked(long queueId, long messageId);
    }

    MarkRecord(RecordType type, long queueId) {
        this.type = type;
        this.queueId = queueId;
        payload.int64(queueId);
    }

    boolean takes(RecordType mark, Entry entry) {
        return mark == type && entry.queueId() == queueId && payload.size() < MAX_BYTES;
    }

    void add(Entry entry) {
        long difference = entry.sequence() - previousId;
        previousId = entry.sequence();
        long bits = (difference << 1) ^ (difference >> 63);
        for (; bits >>> 7 != 0; bits >>>= 7) {
            payload.octet((int) bits | 0x80);
        }
        payload.octet((int) bits);
    }

    static void read(FieldReader in, Visitor visitor) {
        long queueId = in.int64();
        long messageId = 0;
        while (in.remaining() > 0) {
            long bits = 0;
            for (int shift = 0, octet = 0x80; octet >= 0x80; shift += 7) {
                octet = in.octet();
                bits |= (octet & 0x7FL) << shift;
            }
            messageId += (bits >>> 1) ^ -(bits & 1);
            visitor.marked(queueId, messageId);
        }
    }
}
