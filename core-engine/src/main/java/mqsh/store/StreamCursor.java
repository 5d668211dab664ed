package mqsh.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import mqsh.model.FieldReader;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/**
 * A reader's position in a stream. It holds no messages. If retention drops that position, it moves to the oldest
 * message.
 */
public final class StreamCursor {
    private final StreamLog log;
    private long offset;
    private @Nullable StreamBlock block;
    private int position;
    private String exchange = "";
    private String routingKey = "";

    StreamCursor(StreamLog log, long offset) {
        this.log = log;
        this.offset = offset;
    }

    /** The offset of the next message, after a call of {@link #hasNext}. */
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

    /**
     * Whether the current block's bodies are, on average, large enough for {@link BodiesInFlight} to limit them. This
     * reads no message.
     */
    public boolean nextIsLarge() {
        StreamBlock current = requireNonNull(block);
        return current.bodyBytes / current.count >= BodiesInFlight.SHARED_FROM_BYTES;
    }

    /** Call it only after {@link #hasNext} has returned true. */
    public Message next() {
        ByteBuffer in = current();
        in.position(in.position() + StreamBlock.TIMES_BYTES);
        exchange = name(in, exchange);
        routingKey = name(in, routingKey);
        FieldReader rest = new FieldReader(in);
        Message message = new Message(
                exchange, routingKey, MessageProperties.decodeStored(rest.longBytes()), rest.bytes(rest.remaining()));
        pass(in);
        return message;
    }

    /**
     * Reads an exchange name or routing key. It is usually that of the previous message, whose string is then reused.
     */
    private static String name(ByteBuffer in, String likely) {
        int start = in.position() + 1;
        int length = in.get(start - 1) & 0xFF;
        boolean same = length == likely.length();
        for (int i = 0; same && i < length; i++) {
            same = in.get(start + i) == likely.charAt(i);
        }
        in.position(start + length);
        return same ? likely : new String(in.array(), in.arrayOffset() + start, length, UTF_8);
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
        ByteBuffer in = log.storage.messagesOf(requireNonNull(block)).duplicate();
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
            ByteBuffer in = log.storage.messagesOf(found);
            for (long skipped = found.firstOffset; skipped < offset; skipped++) {
                at += StreamBlock.LENGTH_BYTES + in.getInt(at);
            }
        }
        return at;
    }
}
