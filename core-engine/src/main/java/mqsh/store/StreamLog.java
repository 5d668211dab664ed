package mqsh.store;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one stream, numbered from 0. They are kept in blocks, and the small blocks of a slow publisher are
 * merged, so that memory holds about one block for each 64 to 128 KiB. Blocks form segments, which retention drops whole.
 */
public final class StreamLog {
    private static final int MAX_BLOCK_BYTES = 128 << 10;
    private static final int SMALL_BLOCK_BYTES = 64 << 10;
    private static final int MAX_SMALL_BLOCKS = 32;

    /** RabbitMQ ends a segment after this many writes, however small they are. */
    private static final int MAX_SEGMENT_MESSAGES = 256_000;

    /** What RabbitMQ calls a segment: the unit of retention. */
    private static final class Span {
        long messages;
        long bytes;
        long bodyBytes;
        long endOffset;
        long lastClockMillis;
    }

    final StreamBlocks storage;
    private final long id;
    private final List<StreamBlock> blocks = new ArrayList<>(1);
    private final ArrayDeque<Span> segments = new ArrayDeque<>(1);
    private final Span all = new Span();
    private long lastWallMillis;

    StreamLog(long id, StreamBlocks storage, Collection<StreamBlock> restored) {
        this.id = id;
        this.storage = storage;
        storage.restored(restored.size());
        for (StreamBlock block : restored) {
            add(block);
            count(block, block.count, block.length, block.bodyBytes);
        }
    }

    /** The offset that the next message gets. */
    public long nextOffset() {
        return all.endOffset;
    }

    public long messages() {
        return all.messages;
    }

    public long bodyBytes() {
        return all.bodyBytes;
    }

    /** The stored size of all messages, with their properties, exchanges and routing keys. */
    public long bytes() {
        return all.bytes;
    }

    public int segments() {
        return segments.size();
    }

    /**
     * Returns whether the message began a new segment. The stored times never decrease, even if a clock is set back.
     */
    public boolean append(Message message, long wallMillis, long clockMillis, long maxSegmentBytes) {
        if (!blocks.isEmpty() && last().count == 0 && last().unwritten == null) {
            // Two live blocks must never begin at the same offset, so the empty block that clear() left is reopened.
            blocks.set(blocks.size() - 1, storage.merge(List.of(last())));
        }
        Span segment = segments.peekLast();
        boolean rolls = segment == null
                || (segment.bytes >= maxSegmentBytes && segment.messages > 1)
                || segment.messages >= MAX_SEGMENT_MESSAGES;
        if (rolls || !takes(last(), message)) {
            mergeSmallBlocks(rolls);
            if (rolls || !takes(last(), message)) {
                add(storage.begin(id, nextOffset(), rolls));
            }
        }
        StreamBlock block = last();
        int lengthBefore = block.length;
        block.add(message, Math.max(wallMillis, lastWallMillis), Math.max(clockMillis, all.lastClockMillis));
        count(block, 1, block.length - lengthBefore, message.body().length);
        storage.grew(block.length - lengthBefore);
        return rolls;
    }

    /** When the oldest segment got its last message; {@link Entry#NEVER} if it is the segment being written. */
    public long oldestSegmentEndedAtMillis() {
        return segments.size() > 1 ? segments.element().lastClockMillis : Entry.NEVER;
    }

    public void dropOldestSegment() {
        Span dropped = segments.remove();
        all.messages -= dropped.messages;
        all.bytes -= dropped.bytes;
        all.bodyBytes -= dropped.bodyBytes;
        int end = 1;
        while (end < blocks.size() && !blocks.get(end).beginsSegment) {
            end++;
        }
        List<StreamBlock> oldest = blocks.subList(0, end);
        storage.trim(id, dropped.endOffset, oldest);
        oldest.clear();
    }

    /** Drops every message. An empty block remembers the next offset. */
    public void clear() {
        if (messages() > 0) {
            add(storage.begin(id, nextOffset(), true));
            segments.getLast().endOffset = nextOffset();
            while (segments.size() > 1) {
                dropOldestSegment();
            }
        }
    }

    public void delete() {
        while (!segments.isEmpty()) {
            dropOldestSegment();
        }
    }

    /** The offsets of all its messages. This reads no message. */
    public LongStream offsets() {
        return blocks.stream().flatMapToLong(block -> LongStream.range(block.firstOffset, block.endOffset()));
    }

    /** The offset must be one of {@link #offsets}. */
    public Message read(long offset) {
        StreamCursor cursor = cursorAt(offset);
        if (!cursor.hasNext()) {
            throw new IllegalArgumentException("no message at offset " + offset);
        }
        return cursor.next();
    }

    public StreamCursor cursorAt(long offset) {
        return new StreamCursor(this, offset);
    }

    /**
     * A cursor at the first message of that time or later, or at the end. The time is real, or else on the broker's
     * movable clock.
     */
    public StreamCursor cursorAtTime(long millis, boolean wallClock) {
        StreamBlock block = first(each -> (wallClock ? each.lastWallMillis : each.lastClockMillis) >= millis);
        StreamCursor cursor = cursorAt(block == null ? nextOffset() : block.firstOffset);
        cursor.skipUntil(millis, wallClock);
        return cursor;
    }

    /** Binary search for the first block that passes the test. All later blocks must pass it too. */
    @Nullable
    StreamBlock first(Predicate<StreamBlock> test) {
        int low = 0;
        for (int high = blocks.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (test.test(blocks.get(middle))) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low < blocks.size() ? blocks.get(low) : null;
    }

    private StreamBlock last() {
        return blocks.get(blocks.size() - 1);
    }

    private static boolean takes(StreamBlock block, Message message) {
        return block.unwritten != null
                && (block.count == 0 || (long) block.length + message.body().length <= MAX_BLOCK_BYTES);
    }

    private void add(StreamBlock block) {
        blocks.add(block);
        if (block.beginsSegment || segments.isEmpty()) {
            segments.add(new Span());
        }
    }

    private void count(StreamBlock block, int messages, int bytes, int bodyBytes) {
        count(all, block, messages, bytes, bodyBytes);
        count(segments.getLast(), block, messages, bytes, bodyBytes);
        lastWallMillis = block.lastWallMillis;
    }

    private static void count(Span span, StreamBlock block, int messages, int bytes, int bodyBytes) {
        span.messages += messages;
        span.bytes += bytes;
        span.bodyBytes += bodyBytes;
        span.endOffset = block.endOffset();
        span.lastClockMillis = block.lastClockMillis;
    }

    /**
     * Merges the small blocks at the end of the stream. While more may follow, a block is merged only if the result is
     * at least twice its size, so that each message is copied few times.
     */
    private void mergeSmallBlocks(boolean segmentEnds) {
        int end = blocks.isEmpty() || isSmall(last()) ? blocks.size() : blocks.size() - 1;
        int start = end;
        long bytes = 0;
        while (start > 0 && isSmall(blocks.get(start - 1)) && (start == end || continues(start))) {
            bytes += blocks.get(--start).length;
        }
        if (!segmentEnds && end == blocks.size() && bytes < SMALL_BLOCK_BYTES) {
            if (end - start < MAX_SMALL_BLOCKS) {
                return;
            }
            while (start < end && 2L * blocks.get(start).length > bytes) {
                bytes -= blocks.get(start++).length;
            }
        }
        if (end - start > 1) {
            List<StreamBlock> parts = blocks.subList(start, end);
            StreamBlock whole = storage.merge(parts);
            parts.clear();
            blocks.add(start, whole);
        }
    }

    private static boolean isSmall(StreamBlock block) {
        return block.unwritten == null && block.length < SMALL_BLOCK_BYTES;
    }

    /** Whether the block directly follows the previous one in the same segment. A salvage may have left a gap. */
    private boolean continues(int index) {
        StreamBlock block = blocks.get(index);
        return !block.beginsSegment && blocks.get(index - 1).endOffset() == block.firstOffset;
    }
}
