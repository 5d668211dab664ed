package mqsh.cli.driver.stomp;

import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Frame;

/**
 * For a server that keeps a subscription's messages unacknowledged after UNSUBSCRIBE. There the prefetch is changed by
 * replacing the subscription.
 */
abstract class ReplacingSubscription extends StompSubscription {
    /** A random text in the id of each subscription, by which mqsh recognises its own consumer tags. */
    final String mark = "mqsh-" + Long.toHexString(ThreadLocalRandom.current().nextLong());

    private int made;
    private String current = "";

    ReplacingSubscription(StompClientConnection connection, ReadRequest request, Frame subscribe, int fixedWindow) {
        super(connection, request, subscribe, fixedWindow);
    }

    /** The frames that end one subscription. */
    abstract Frame[] ending(String id);

    final String current() {
        return current;
    }

    @Override
    final Map.Entry<String, String> windowHeader(int messages) {
        return Map.entry("prefetch-count", String.valueOf(messages));
    }

    @Override
    final String newId() {
        return mark + "-" + ++made;
    }

    @Override
    void start() {
        Frame first = subscribing(window());
        current = first.required("id");
        connection.call(first);
    }

    @Override
    final boolean takesExactly() {
        return true;
    }

    /** Subscribes before it unsubscribes, so that an auto-delete queue is never without a consumer. */
    @Override
    final void replace(int messages) {
        Frame next = subscribing(messages);
        begin(messages);
        connection.send(next);
        connection.send(ending(current));
        follow(next);
    }

    /**
     * Unsubscribes first, to learn which messages were in transit. That would delete an auto-delete queue, so it is not
     * done under {@code --force}, the only way to read one.
     */
    @Override
    final void narrow() {
        if (request.force()) {
            sendAll();
            return;
        }
        connection.call(ending(current));
        connection.roundTrip();
        begin(target());
        Frame next = subscribing(window());
        connection.send(next);
        follow(next);
    }

    private void follow(Frame subscribe) {
        current = subscribe.required("id");
        sendAll();
    }

    @Override
    final void widen(int more) {
        replace((int) Math.min(Math.min(ReadRequest.MAX_HELD, stillWanted()), more + roomOnceSent()));
    }

    /**
     * Whether the queue has nothing more to deliver. It adds and removes a second consumer of low priority, since the
     * queue itself answers that only after its pending deliveries.
     */
    final boolean isIdleAfterAskingTheQueue() {
        if (isFull() || inbox.size() > 0) {
            return false;
        }
        Frame second = subscribing(1);
        second.headers().put("x-priority", "-1");
        connection.call(second);
        connection.call(ending(second.required("id")));
        connection.roundTrip();
        return inbox.size() == 0;
    }
}
