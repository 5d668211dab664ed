package mqsh.store;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import mqsh.model.FieldWriter;
import org.jspecify.annotations.Nullable;

/**
 * Stores the blocks of all streams. A block begins in memory. It goes to the journal when the batch ends or, without a
 * journal, to a temporary file when the unwritten blocks exceed their allowance. Recently used blocks stay in a cache.
 */
final class StreamBlocks {
    /** The size of the cache, and also of the unwritten blocks that do not count toward the memory budget. */
    private static final long ALLOWANCE_BYTES =
            Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 64);

    private static final int BLOCK_BYTES = 128;

    private final @Nullable Journal journal;
    private final SpillFile spill = new SpillFile();
    private final Set<StreamBlock> unwritten = new LinkedHashSet<>();
    private final Set<StreamBlock> cached = new LinkedHashSet<>();
    private long unwrittenBytes;
    private long cachedBytes;
    private long blocks;

    StreamBlocks(@Nullable Journal journal) {
        this.journal = journal;
    }

    long memoryBytes() {
        return blocks * BLOCK_BYTES + Math.max(0, unwrittenBytes - ALLOWANCE_BYTES);
    }

    void restored(int count) {
        blocks += count;
    }

    StreamBlock begin(long streamId, long firstOffset, boolean beginsSegment) {
        StreamBlock block = new StreamBlock(streamId, firstOffset, beginsSegment);
        block.unwritten = new FieldWriter();
        unwritten.add(block);
        blocks++;
        return block;
    }

    /**
     * Accounts for a message of this size that was added to a block, and includes it in {@link MessageStore#syncPoint}.
     */
    void grew(int bytes) {
        unwrittenBytes += bytes;
        if (journal != null) {
            journal.expectStreamBytes(bytes);
        } else {
            spillIfDue();
        }
    }

    /** Merges consecutive blocks into one. In the journal, the merged block's record replaces those of its parts. */
    StreamBlock merge(List<StreamBlock> parts) {
        List<ByteBuffer> contents = parts.stream().map(this::messagesOf).toList();
        StreamBlock whole = begin(parts.get(0).id, parts.get(0).firstOffset, parts.get(0).beginsSegment);
        for (int i = 0; i < parts.size(); i++) {
            whole.addAll(parts.get(i), contents.get(i));
        }
        unwrittenBytes += whole.length;
        parts.forEach(this::forget);
        return whole;
    }

    /** Drops all the blocks of a stream that come before the offset. */
    void trim(long streamId, long offset, List<StreamBlock> dropped) {
        if (journal != null) {
            journal.trimStream(streamId, offset);
        }
        dropped.forEach(this::forget);
    }

    /**
     * The block's encoded messages. The buffer is shared, so do not move its position. It may be longer than the block.
     */
    ByteBuffer messagesOf(StreamBlock block) {
        if (block.unwritten != null) {
            return ByteBuffer.wrap(block.unwritten.array());
        }
        ByteBuffer messages = block.cached;
        if (messages == null) {
            messages = journal != null
                    ? journal.read(block)
                    : ByteBuffer.wrap(spill.read(requireNonNull(block.pages), block.length));
            cache(block, messages);
        }
        return messages;
    }

    /** Writes all unwritten blocks. The journal calls it before any record that must follow their messages. */
    void writeOut() {
        while (!unwritten.isEmpty()) {
            StreamBlock block = unwritten.iterator().next();
            byte[] bytes = requireNonNull(block.unwritten).array();
            ByteBuffer messages = ByteBuffer.wrap(bytes);
            if (journal != null) {
                journal.append(block, messages);
            } else if ((block.pages = spill.write(bytes, block.length)) == null) {
                return;
            }
            written(block);
            cache(block, messages);
        }
    }

    void spillIfDue() {
        if (unwrittenBytes + (long) unwritten.size() * BLOCK_BYTES > ALLOWANCE_BYTES) {
            writeOut();
        }
    }

    void close() {
        spill.close();
    }

    private void forget(StreamBlock block) {
        block.gone = true;
        blocks--;
        written(block);
        uncache(block);
        block.drop();
        if (block.pages != null) {
            spill.free(block.pages);
        }
    }

    private void written(StreamBlock block) {
        unwrittenBytes -= unwritten.remove(block) ? block.length : 0;
        block.unwritten = null;
    }

    private void cache(StreamBlock block, ByteBuffer messages) {
        if (messages.capacity() > ALLOWANCE_BYTES) {
            return;
        }
        while (!cached.isEmpty() && cachedBytes + messages.capacity() > ALLOWANCE_BYTES) {
            uncache(cached.iterator().next());
        }
        block.cached = messages;
        cached.add(block);
        cachedBytes += BLOCK_BYTES + messages.capacity();
    }

    private void uncache(StreamBlock block) {
        if (block.cached != null) {
            cachedBytes -= BLOCK_BYTES + block.cached.capacity();
            block.cached = null;
            cached.remove(block);
        }
    }
}
