package mqsh.store;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import mqsh.model.FieldReader;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** A reader's place in a stream. It holds none of the messages. When retention overtakes it, it moves to the oldest. */
public final class StreamCursor {
    private final StreamLog log;
    private long offset;
    private @Nullable StreamBlock block;
    private int position;

    StreamCursor(StreamLog log, long offset) {
        this.log = log;
        this.offset = offset;
    }

    /** That of the next message, once {@link #hasNext} has been asked. */
    public long offset() {
        return offset;
    }

    public boolean hasNext() {
        if (block != null && !block.gone && offset < block.endOffset()) {
            return true;
        }
        StreamBlock found = offset < log.nextOffset() ? log.first(each -> each.endOffset() > offset) : null;
        if (found == null || found.count == 0) {
            return false;
        }
        if (found != block) {
            offset = Math.max(offset, found.firstOffset);
            position = positionIn(found);
            block = found;
        }
        return true;
    }

    /** Whether the next bodies are of the size that {@link BodiesInFlight} limits. This reads none of them. */
    public boolean nextIsLarge() {
        StreamBlock current = requireNonNull(block);
        return current.bodyBytes / current.count >= BodiesInFlight.SHARED_FROM_BYTES;
    }

    /** Only after {@link #hasNext} has said so. */
    public Message next() {
        ByteBuffer in = current();
        Message message =
                StreamBlock.readMessage(new FieldReader(in.position(in.position() + StreamBlock.TIMES_BYTES)));
        pass(in);
        return message;
    }

    void skipUntil(long millis, boolean wallClock) {
        while (hasNext()) {
            ByteBuffer in = current();
            if (in.getLong(in.position() + (wallClock ? 0 : Long.BYTES)) >= millis) {
                return;
            }
            pass(in);
        }
    }

    private ByteBuffer current() {
        ByteBuffer in = ByteBuffer.wrap(log.storage.messagesOf(requireNonNull(block)));
        int start = position + StreamBlock.LENGTH_BYTES;
        return in.limit(start + in.getInt(position)).position(start);
    }

    private void pass(ByteBuffer message) {
        position = message.limit();
        offset++;
    }

    private int positionIn(StreamBlock found) {
        int at = 0;
        if (offset > found.firstOffset) {
            ByteBuffer in = ByteBuffer.wrap(log.storage.messagesOf(found));
            for (long skipped = found.firstOffset; skipped < offset; skipped++) {
                at += StreamBlock.LENGTH_BYTES + in.getInt(at);
            }
        }
        return at;
    }
}
