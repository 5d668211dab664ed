package mqsh.cli.driver.stomp;

import java.util.Map;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Frame;

/** For a server of which only STOMP's own rules are known: one window, and what is held goes back when mqsh leaves. */
final class FixedSubscription extends Subscription {
    private static final int BULK_WINDOW = 100;

    FixedSubscription(StompLink link, ReadRequest request, Frame subscribe) {
        super(link, request, subscribe, window(request));
    }

    /** The last acknowledgements bring one more window, so it is small beside what is wanted. */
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
