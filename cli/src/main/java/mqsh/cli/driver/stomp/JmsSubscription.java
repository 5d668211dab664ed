package mqsh.cli.driver.stomp;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;

/**
 * On ActiveMQ and Artemis, ending a subscription requeues its unacknowledged messages. So while it has any, the
 * prefetch is raised by adding a second subscription. With a filter there is one large prefetch from the start, because
 * a message group stays with its first subscription and would be stuck behind a skipped message.
 */
abstract class JmsSubscription extends StompSubscription {
    /** The largest prefetch that ActiveMQ accepts. */
    private static final int FILTERING_WINDOW = 32_766;

    private final List<String> ids = new ArrayList<>();

    JmsSubscription(StompClientConnection connection, ReadRequest request, Frame subscribe) {
        super(connection, request, subscribe, request.mode().filtered() ? FILTERING_WINDOW : 0);
    }

    /** Sends every acknowledgement and ends the subscriptions, so that they are given nothing in between. */
    abstract void end(List<Frame> unsubscribes);

    @Override
    final String newId() {
        ids.add(super.newId());
        return ids.get(ids.size() - 1);
    }

    @Override
    final int consumers() {
        return ids.size();
    }

    @Override
    void replace(int messages) {
        leave();
        inbox = new FrameBuffer();
        begin(messages);
        connection.send(subscribing(messages));
    }

    @Override
    final void widen(int more) {
        grow(more);
        connection.send(subscribing(more));
    }

    @Override
    final void leave() {
        connection.arrivals.forget(inbox);
        List<Frame> unsubscribes =
                ids.stream().map(id -> Frame.of(Command.UNSUBSCRIBE, "id", id)).toList();
        ids.clear();
        end(unsubscribes);
    }
}
