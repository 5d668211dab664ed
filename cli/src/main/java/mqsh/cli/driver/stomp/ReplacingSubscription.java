package mqsh.cli.driver.stomp;

import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Frame;

/** Where a subscription's messages stay held after it has ended, so that a new window can simply take its place. */
abstract class ReplacingSubscription extends Subscription {
    /** In the id of each of its subscriptions, and so in their consumer tags. */
    final String mark = "mqsh-" + Long.toHexString(ThreadLocalRandom.current().nextLong());

    private int made;
    private String current = "";

    ReplacingSubscription(StompLink link, ReadRequest request, Frame subscribe, int fixedWindow) {
        super(link, request, subscribe, fixedWindow);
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
        link.call(first);
    }

    @Override
    final boolean takesExactly() {
        return true;
    }

    /** The new one comes first, so that an auto-delete queue is never without a consumer. */
    @Override
    final void replace(int messages) {
        Frame next = subscribing(messages);
        begin(messages);
        link.send(next);
        link.send(ending(current));
        follow(next);
    }

    /** Here the old one ends first, to show what was on its way. Only a forced read may be of an auto-delete queue. */
    @Override
    final void narrow() {
        if (request.force()) {
            sendAll();
            return;
        }
        link.call(ending(current));
        link.roundTrip();
        begin(target());
        Frame next = subscribing(window());
        link.send(next);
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

    /** It takes a second, last-ranking subscription through the queue itself, behind whatever that still has to hand out. */
    final boolean isIdleAfterAskingTheQueue() {
        if (isFull() || inbox.size() > 0) {
            return false;
        }
        Frame second = subscribing(1);
        second.headers().put("x-priority", "-1");
        link.call(second);
        link.call(ending(second.required("id")));
        link.roundTrip();
        return inbox.size() == 0;
    }
}
