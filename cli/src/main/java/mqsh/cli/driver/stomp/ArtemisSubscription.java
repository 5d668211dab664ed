package mqsh.cli.driver.stomp;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/** Artemis counts its window in bytes, and takes 0 for one message at a time. */
final class ArtemisSubscription extends JmsSubscription {
    private static final int HEADER_BYTES = 40;
    private static final long MAX_WINDOW_BYTES = 16 << 20;

    private final boolean mayResubscribe;
    private long frameBytes;

    /** @param mayResubscribe the queue is known to keep its messages while it has no consumer */
    ArtemisSubscription(
            StompClientConnection connection, ReadRequest request, Frame subscribe, boolean mayResubscribe) {
        super(connection, request, subscribe);
        this.mayResubscribe = mayResubscribe;
    }

    @Override
    @Nullable
    Frame next(Duration wait) {
        Frame frame = super.next(wait);
        if (frame != null) {
            frameBytes = frame.body().length + (long) frame.headers().size() * HEADER_BYTES;
        }
        return frame;
    }

    @Override
    Map.Entry<String, String> windowHeader(int messages) {
        long bytes = messages == 1 ? 0 : Math.min(MAX_WINDOW_BYTES, messages * frameBytes);
        return Map.entry("consumer-window-size", String.valueOf(request.mode().filtered() ? -1 : bytes));
    }

    @Override
    boolean takesExactly() {
        return false;
    }

    /**
     * Artemis requeues messages in transit without marking them, so there is no need to wait until they have arrived.
     */
    @Override
    boolean isFull() {
        return inbox.size() == 0 && acknowledgements.held() + acknowledgements.unsent() > 0;
    }

    @Override
    void replace(int messages) {
        if (mayResubscribe) {
            super.replace(messages);
        } else {
            widen(messages - window());
            sendAll();
        }
    }

    /** Waits for each receipt, since the held messages are back in the queue only then. */
    @Override
    void end(List<Frame> unsubscribes) {
        sendAll();
        unsubscribes.forEach(connection::call);
    }
}
