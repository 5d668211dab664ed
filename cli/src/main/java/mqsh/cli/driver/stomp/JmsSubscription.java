package mqsh.cli.driver.stomp;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;

/**
 * On ActiveMQ and Artemis, ending a subscription returns what it holds. So while messages are unsettled, its window is
 * widened by another subscription beside it. A filter gets one wide window from the start: a message group stays with the
 * subscription that it began on, and would be stuck behind a message that was skipped.
 */
abstract class JmsSubscription extends Subscription {
    /** The most that ActiveMQ takes. */
    private static final int FILTERING_WINDOW = 32_766;

    private final List<String> ids = new ArrayList<>();

    JmsSubscription(StompLink link, ReadRequest request, Frame subscribe) {
        super(link, request, subscribe, request.mode().filtered() ? FILTERING_WINDOW : 0);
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
        link.send(subscribing(messages));
    }

    @Override
    final void widen(int more) {
        grow(more);
        link.send(subscribing(more));
    }

    @Override
    final void leave() {
        link.arrivals.forget(inbox);
        List<Frame> unsubscribes =
                ids.stream().map(id -> Frame.of(Command.UNSUBSCRIBE, "id", id)).toList();
        ids.clear();
        end(unsubscribes);
    }
}
