package mqsh.store;

import java.lang.ref.WeakReference;
import java.util.LinkedHashMap;
import java.util.Map;
import mqsh.model.Envelope;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * Lets the queues of a message that is only on disk share one copy of its body, until the garbage collector frees that
 * copy.
 */
final class RecentReads {
    private static final int MAX_MESSAGES = 64;
    private static final byte[] NO_BODY = new byte[0];

    private record Read(Envelope withoutBody, WeakReference<byte[]> body) {}

    private final Map<StoredMessage, Read> reads = new LinkedHashMap<>();

    void remember(StoredMessage message, Envelope content) {
        reads.put(
                message,
                new Read(
                        withBody(content, NO_BODY),
                        new WeakReference<>(content.message().body())));
        if (reads.size() > MAX_MESSAGES) {
            reads.remove(reads.keySet().iterator().next());
        }
    }

    @Nullable
    Envelope find(StoredMessage message) {
        Read read = reads.isEmpty() ? null : reads.get(message);
        byte[] body = read == null ? null : read.body().get();
        return read == null || body == null ? null : withBody(read.withoutBody(), body);
    }

    private static Envelope withBody(Envelope envelope, byte[] body) {
        Message message = envelope.message();
        return new Envelope(
                new Message(message.exchange(), message.routingKey(), message.properties(), body),
                envelope.extraKeys());
    }
}
