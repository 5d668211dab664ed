package mqsh.store;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import mqsh.model.FieldReader;
import mqsh.model.FieldWriter;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive messages of one stream, stored together. Once they are written, only this small object stays in memory.
 *
 * <pre>
 * record   stream id i64 | first offset i64 | begins a segment u8 | count u32 | body bytes u32 | last times | message...
 * message  length u32 | times | exchange | routing key | properties | body
 * times    wall clock i64 | broker's clock i64
 * </pre>
 */
final class StreamBlock extends JournalItem {
    static final int LENGTH_BYTES = Integer.BYTES;
    static final int TIMES_BYTES = 2 * Long.BYTES;
    private static final int HEADER_BYTES = 25 + TIMES_BYTES;

    final long firstOffset;
    final boolean beginsSegment;
    int count;
    int length;
    int bodyBytes;
    long lastWallMillis;
    long lastClockMillis;

    /** The encoded messages until they are written, and null afterwards. Only an unwritten block can grow. */
    @Nullable
    FieldWriter unwritten;

    @Nullable
    ByteBuffer cached;

    /** Where it is in a {@link SpillFile}. */
    int @Nullable [] pages;

    /** Whether retention dropped the block, or it was merged into a larger one. */
    boolean gone;

    StreamBlock(long streamId, long firstOffset, boolean beginsSegment) {
        super(streamId);
        this.firstOffset = firstOffset;
        this.beginsSegment = beginsSegment;
    }

    long endOffset() {
        return firstOffset + count;
    }

    void add(Message message, long wallMillis, long clockMillis) {
        FieldWriter out = requireNonNull(unwritten);
        // An earlier attempt may have run out of memory half way.
        out.truncate(length);
        int start = out.beginLength();
        out.int64(wallMillis)
                .int64(clockMillis)
                .shortString(message.exchange())
                .shortString(message.routingKey())
                .longBytes(message.properties().stored())
                .bytes(message.body())
                .endLength(start);
        grow(1, out.size() - length, message.body().length, wallMillis, clockMillis);
    }

    void addAll(StreamBlock next, ByteBuffer messages) {
        next.copy(messages, requireNonNull(unwritten));
        grow(next.count, next.length, next.bodyBytes, next.lastWallMillis, next.lastClockMillis);
    }

    private void grow(int messages, int bytes, int bodies, long wallMillis, long clockMillis) {
        count += messages;
        length += bytes;
        bodyBytes += bodies;
        lastWallMillis = wallMillis;
        lastClockMillis = clockMillis;
    }

    void writeRecord(FieldWriter out, ByteBuffer messages) {
        out.int64(id)
                .int64(firstOffset)
                .octet(beginsSegment ? 1 : 0)
                .uint32(count)
                .uint32(bodyBytes)
                .int64(lastWallMillis)
                .int64(lastClockMillis);
        copy(messages, out);
    }

    private void copy(ByteBuffer messages, FieldWriter out) {
        out.bytes(messages.array(), messages.arrayOffset(), messages.arrayOffset() + length);
    }

    static StreamBlock readHeader(FieldReader record) {
        StreamBlock block = new StreamBlock(record.int64(), record.int64(), record.octet() != 0);
        block.count = (int) record.uint32();
        block.bodyBytes = (int) record.uint32();
        block.lastWallMillis = record.int64();
        block.lastClockMillis = record.int64();
        block.length = record.remaining();
        return block;
    }

    static ByteBuffer messagesIn(ByteBuffer record) {
        return record.position(record.position() + HEADER_BYTES).slice();
    }
}
