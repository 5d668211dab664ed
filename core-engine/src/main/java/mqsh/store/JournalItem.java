package mqsh.store;

import org.jspecify.annotations.Nullable;

/**
 * A message, definition or stream block that stays in the journal until it is dropped, and the position of its newest
 * record.
 */
abstract sealed class JournalItem permits StoredMessage, StoredDefinition, StreamBlock {
    final long id;

    @Nullable
    Segment segment;

    int offset;
    int size;

    JournalItem(long id) {
        this.id = id;
    }

    void placeIn(Segment newSegment, int newOffset, int newSize) {
        drop();
        segment = newSegment;
        offset = newOffset;
        size = newSize;
        newSegment.add(this);
    }

    void drop() {
        if (segment != null) {
            Segment left = segment;
            segment = null;
            left.dropped(this);
        }
    }
}
