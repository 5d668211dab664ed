package mqsh.cli.driver.stomp;

import java.util.Map;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Frame;

/**
 * For a server of which mqsh knows only the STOMP standard. The prefetch never changes, and disconnecting requeues what
 * is held.
 */
final class FixedSubscription extends StompSubscription {
    private static final int BULK_WINDOW = 100;

    FixedSubscription(StompClientConnection connection, ReadRequest request, Frame subscribe) {
        super(connection, request, subscribe, window(request));
    }

    /**
     * The last ACKs make the server send one more window of messages, so the window is kept small compared with the
     * count.
     */
    private static int window(ReadRequest request) {
        return request.mode().filtered()
                ? ReadRequest.MAX_HELD
                : (int) Math.max(1, Math.min(BULK_WINDOW, request.limit() / BULK_WINDOW));
    }

    @Override
    Map.Entry<String, String> windowHeader(int messages) {
        return Map.entry("prefetch-count", String.valueOf(messages));
    }

    @Override
    void replace(int messages) {
        throw new IllegalStateException("its window is fixed");
    }

    @Override
    void widen(int more) {
        replace(more);
    }

    @Override
    void leave() {
        sendAll();
    }

    @Override
    boolean takesExactly() {
        return false;
    }
}
