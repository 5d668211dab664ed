package mqsh.cli.driver.stomp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.Paths;
import mqsh.stomp.Version;

/**
 * The ACK frames of one subscription. Each makes room for another message, so where the server allows it the last of
 * them wait until the subscription has ended: taking N then touches no others.
 */
final class Acknowledgements {
    private static final int PREFETCH = 1000;
    private static final int ACTIVEMQ_MAX_PREFETCH = 32_766;

    /** RabbitMQ's pseudo-queue for direct replies. Subscribing to it creates nothing and brings nothing. */
    private static final String NOWHERE = Paths.EXISTING_QUEUE + "amq.rabbitmq.reply-to";

    private final StompLink link;
    private final ReadRequest request;
    private final boolean live;
    private final boolean exact;
    private final int window;
    private final Map<Long, String> ids = new HashMap<>();
    private final List<Frame> withheld = new ArrayList<>();
    private long acknowledged;
    private long skipped;

    /** @param live the subscription is to a topic */
    Acknowledgements(StompLink link, ReadRequest request, boolean live) {
        this.live = live;
        this.link = link;
        this.request = request;
        this.exact = link.dialect() == Dialect.MQSH || link.server().startsWith("RabbitMQ/3.");
        int wanted = (int) Math.min(PREFETCH, request.limit());
        if (request.mode().filtered()) {
            window = link.dialect() == Dialect.ACTIVEMQ ? ACTIVEMQ_MAX_PREFETCH : ReadRequest.MAX_HELD;
        } else {
            // Elsewhere the last acknowledgements bring one more window, so it is kept small.
            window = exact || request.limit() == ReadRequest.UNLIMITED ? wanted : Math.max(1, wanted / 100);
        }
    }

    /** Each server has its own header. Artemis counts bytes, and takes 0 for one message at a time. */
    void limitPrefetch(Map<String, String> headers) {
        switch (link.dialect()) {
            case ACTIVEMQ -> headers.put("activemq.prefetchSize", String.valueOf(window));
            case ARTEMIS ->
                headers.put(
                        "consumer-window-size",
                        live || request.mode().filtered() ? "-1" : window < PREFETCH ? "0" : "1048576");
            default -> headers.put("prefetch-count", String.valueOf(window));
        }
    }

    /** Tags count from 1. */
    void delivered(long tag, Frame message) {
        String id = link.version() == Version.V1_2 ? message.header("ack") : null;
        ids.put(tag, id == null ? message.header("message-id", "") : id);
    }

    void acknowledge(long tag) {
        String id = ids.remove(tag);
        // In STOMP 1.0 an ACK covers all before it, so none may follow a message that is to stay.
        if (id == null || (link.version() == Version.V1_0 && tag != acknowledged + 1)) {
            return;
        }
        Frame ack = link.version() == Version.V1_2
                ? Frame.of(Command.ACK, "id", id)
                : Frame.of(Command.ACK, "message-id", id, "subscription", Subscribing.ID);
        acknowledged++;
        if (exact && !request.mode().filtered() && acknowledged + window > request.limit()) {
            withheld.add(ack);
        } else {
            link.send(ack);
        }
    }

    /** It stays unacknowledged until the connection ends. */
    void skip(long tag) {
        ids.remove(tag);
        if (++skipped >= window) {
            throw request.heldTooMany();
        }
    }

    boolean isLive() {
        return live;
    }

    boolean any() {
        return acknowledged > 0;
    }

    void finish() {
        if (!withheld.isEmpty()) {
            link.send(Frame.of(Command.UNSUBSCRIBE, "id", Subscribing.ID));
            if (link.dialect() == Dialect.RABBITMQ) {
                // It takes an ACK only while some subscription has that id.
                link.send(Frame.of(Command.SUBSCRIBE, "id", Subscribing.ID, Frame.DESTINATION, NOWHERE));
            }
            withheld.forEach(link::send);
        }
    }
}
