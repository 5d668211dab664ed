package mqsh.store;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import mqsh.model.FieldReader;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** Replays a journal. Of two records with one id, the later replaces the earlier: compaction copied it. */
final class Recovery {
    private static final int FEW_ENTRIES = 8;

    final Segment.Usage usage = new Segment.Usage();
    final Deque<Segment> segments = new ArrayDeque<>();
    final Map<Long, StoredDefinition> definitions = new TreeMap<>();

    /** The blocks of each stream, by their first offset. */
    final Map<Long, NavigableMap<Long, StreamBlock>> streams = new HashMap<>();

    private final MessagesById messages = new MessagesById();
    /** An index for each message that has too many entries for a linear search at each mark. */
    private final IdentityHashMap<StoredMessage, WideIndex> wide = new IdentityHashMap<>();

    /** A message's entries in the order of their queues' ids. A settled one leaves a null. */
    private static final class WideIndex {
        final long[] queueIds;
        final @Nullable Entry[] entries;

        WideIndex(StoredMessage message) {
            List<Entry> sorted = new ArrayList<>(message.unsettled);
            for (Entry entry = message.firstEntry; entry != null; entry = entry.next) {
                sorted.add(entry);
            }
            sorted.sort(Comparator.comparingLong(entry -> entry.queueId()));
            queueIds = sorted.stream().mapToLong(entry -> entry.queueId()).toArray();
            entries = sorted.toArray(Entry[]::new);
        }
    }

    private long firstSegment = 1;
    long highestId;
    boolean suspended;
    boolean salvaged;

    Recovery() {}

    Recovery(DataFolder folder, boolean salvage, Consumer<String> notices) throws IOException {
        SegmentScanner scanner = new SegmentScanner(salvage, notices, this::replay);
        List<Long> numbers = folder.segmentNumbers();
        for (int i = 0; i < numbers.size(); i++) {
            long number = numbers.get(i);
            if (i > 0 && number != numbers.get(i - 1) + 1) {
                scanner.damaged(folder.segmentPath(number - 1) + " is missing");
            }
            segments.add(new Segment(number, folder.segmentPath(number), usage));
        }
        for (Segment segment : segments) {
            scanner.scan(segment, segment == segments.getLast());
        }
        if (!numbers.isEmpty() && numbers.get(0) > firstSegment) {
            scanner.damaged(folder.segmentPath(numbers.get(0) - 1) + " is missing");
        }
        salvaged = scanner.salvaged();
    }

    /** The unsettled messages, in publishing order. */
    List<StoredMessage> messages() {
        return messages.inOrder();
    }

    /** Null if the message has been settled in that queue. */
    @Nullable
    Entry entry(long queueId, long messageId) {
        StoredMessage message = messages.get(messageId);
        Entry entry = message == null ? null : message.firstEntry;
        while (entry != null && entry.queueId() != queueId) {
            entry = entry.next;
        }
        return entry;
    }

    private void replay(Segment segment, int offset, int size, FieldReader in) {
        RecordType type = RecordType.of(in.octet());
        switch (type) {
            case DEFINED -> {
                StoredDefinition definition = new StoredDefinition(in.int64(), in.table());
                forgetDefinition(definition.id);
                definitions.put(definition.id, definition);
                definition.placeIn(segment, offset, size);
            }
            case UNDEFINED -> forgetDefinition(in.int64());
            case MESSAGE -> {
                StoredMessage message = MessageRecord.readEntries(in);
                forgetMessage(message.id);
                messages.add(message);
                message.placeIn(segment, offset, size);
                index(message);
            }
            case SETTLED, DELIVERED, FAILED -> MarkRecord.read(in, (queue, message) -> mark(type, queue, message));
            case TRIMMED -> firstSegment = in.int64();
            case RUNNING -> suspended = false;
            case SUSPENDED -> suspended = true;
            case STREAM_BLOCK -> {
                StreamBlock block = StreamBlock.readHeader(in);
                forgetBlocks(block.id, block.firstOffset, Math.max(block.endOffset(), block.firstOffset + 1))
                        .put(block.firstOffset, block);
                block.placeIn(segment, offset, size);
            }
            case STREAM_TRIMMED -> forgetBlocks(in.int64(), 0, in.int64());
        }
    }

    /** Drops the blocks that begin in this range of offsets, and returns the stream's remaining blocks. */
    private NavigableMap<Long, StreamBlock> forgetBlocks(long streamId, long from, long to) {
        if (to < from) {
            throw new InvalidValueException("a stream's offsets go backwards");
        }
        highestId = Math.max(highestId, streamId);
        NavigableMap<Long, StreamBlock> blocks = streams.computeIfAbsent(streamId, unused -> new TreeMap<>());
        Map<Long, StreamBlock> replaced = blocks.subMap(from, to);
        replaced.values().forEach(StreamBlock::drop);
        replaced.clear();
        return blocks;
    }

    private void forgetDefinition(long id) {
        highestId = Math.max(highestId, id);
        StoredDefinition old = definitions.remove(id);
        if (old != null) {
            old.drop();
        }
    }

    private void forgetMessage(long id) {
        highestId = Math.max(highestId, id);
        StoredMessage old = messages.get(id);
        if (old != null) {
            messages.remove(old);
            wide.remove(old);
            old.drop();
        }
    }

    private void index(StoredMessage message) {
        if (message.unsettled > FEW_ENTRIES) {
            wide.put(message, new WideIndex(message));
        } else {
            wide.remove(message);
        }
    }

    private void mark(RecordType type, long queueId, long messageId) {
        highestId = Math.max(highestId, messageId);
        StoredMessage message = messages.get(messageId);
        if (message == null) {
            return;
        }
        WideIndex index = message.unsettled > FEW_ENTRIES ? wide.get(message) : null;
        int at = index == null ? -1 : Arrays.binarySearch(index.queueIds, queueId);
        Entry entry = index == null ? message.firstEntry : at < 0 ? null : index.entries[at];
        while (entry != null && entry.queueId() != queueId) {
            entry = entry.next;
        }
        if (entry == null) {
            return;
        }
        switch (type) {
            case DELIVERED -> entry.deliveries++;
            case FAILED -> entry.failures++;
            default -> {
                message.remove(entry);
                if (index != null) {
                    index.entries[at] = null;
                    if (message.unsettled <= Math.max(FEW_ENTRIES, index.entries.length / 2)) {
                        index(message);
                    }
                } else if (message.unsettled == 0) {
                    forgetMessage(messageId);
                }
            }
        }
    }
}
