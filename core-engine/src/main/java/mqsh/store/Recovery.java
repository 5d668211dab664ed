package mqsh.store;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import mqsh.model.FieldReader;

/** Replays a journal. Of two records with one id, the later replaces the earlier: compaction copied it. */
final class Recovery {
    private static final int FEW_ENTRIES = 8;

    final Segment.Usage usage = new Segment.Usage();
    final Deque<Segment> segments = new ArrayDeque<>();
    final Map<Long, StoredDefinition> definitions = new TreeMap<>();
    private final Map<Long, StoredMessage> messages = new HashMap<>();

    /** By message and then by queue, for messages in too many queues to search for each mark. */
    private final Map<Long, Map<Long, Entry>> wideEntries = new HashMap<>();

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

    /** The unsettled entries, in publishing order. */
    List<Entry> entries() {
        List<Entry> entries = new ArrayList<>(messages.size());
        for (StoredMessage message : messages.values()) {
            for (Entry entry = message.firstEntry; entry != null; entry = entry.next) {
                if (!entry.settled) {
                    entries.add(entry);
                }
            }
        }
        entries.sort(Comparator.comparingLong(Entry::sequence));
        return entries;
    }

    private void replay(Segment segment, int offset, int size, FieldReader in) {
        RecordType type = RecordType.of(in.octet());
        switch (type) {
            case DEFINED -> keep(definitions, new StoredDefinition(in.int64(), in.table()), segment, offset, size);
            case UNDEFINED -> forget(definitions, in.int64());
            case MESSAGE -> {
                StoredMessage message = MessageRecord.readEntries(in);
                keep(messages, message, segment, offset, size);
                index(message);
            }
            case SETTLED, DELIVERED, FAILED -> MarkRecord.read(in, (queue, message) -> mark(type, queue, message));
            case TRIMMED -> firstSegment = in.int64();
            case RUNNING -> suspended = false;
            case SUSPENDED -> suspended = true;
        }
    }

    private <T extends Recorded> void keep(Map<Long, T> byId, T record, Segment segment, int offset, int size) {
        forget(byId, record.id);
        byId.put(record.id, record);
        record.placeIn(segment, offset, size);
    }

    private void forget(Map<Long, ? extends Recorded> byId, long id) {
        highestId = Math.max(highestId, id);
        Recorded old = byId.remove(id);
        if (old != null) {
            old.drop();
            wideEntries.remove(id);
        }
    }

    private void index(StoredMessage message) {
        if (message.unsettled > FEW_ENTRIES) {
            Map<Long, Entry> byQueue = new HashMap<>();
            for (Entry entry = message.firstEntry; entry != null; entry = entry.next) {
                byQueue.put(entry.queueId, entry);
            }
            wideEntries.put(message.id, byQueue);
        }
    }

    private void mark(RecordType type, long queueId, long messageId) {
        highestId = Math.max(highestId, messageId);
        StoredMessage message = messages.get(messageId);
        if (message == null) {
            return;
        }
        Map<Long, Entry> byQueue = wideEntries.get(messageId);
        Entry entry = byQueue == null ? message.firstEntry : byQueue.get(queueId);
        while (entry != null && entry.queueId != queueId) {
            entry = entry.next;
        }
        if (entry == null || entry.settled) {
            return;
        }
        switch (type) {
            case DELIVERED -> entry.deliveries++;
            case FAILED -> entry.failures++;
            default -> {
                entry.settled = true;
                if (--message.unsettled == 0) {
                    forget(messages, messageId);
                }
            }
        }
    }
}
