package mqsh.junit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import mqsh.model.Message;
import mqsh.queue.Delivery;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import org.jspecify.annotations.Nullable;

/** Takes matching messages from a queue. Others are put back within the same scan, so no consumer misses them. */
final class Search {
    private static final int SHOWN = 10;
    private static final int SHOWN_CHARACTERS = 300;

    final List<Message> taken = new ArrayList<>();
    private final List<Delivery> others = new ArrayList<>();
    private final Predicate<Message> filter;
    private final int wanted;
    private @Nullable QueueCounts scanned;

    Search(Predicate<Message> filter, int wanted) {
        this.filter = filter;
        this.wanted = wanted;
    }

    /** On the broker's thread. Returns whether it has all that it wants. */
    boolean scan(MessageQueue queue) {
        if (!queue.counts().equals(scanned)) {
            others.clear();
            try {
                take(queue);
            } finally {
                others.forEach(other -> queue.requeue(other.entry(), false));
            }
            scanned = queue.counts();
        }
        return taken.size() >= wanted;
    }

    private void take(MessageQueue queue) {
        while (taken.size() < wanted) {
            Delivery delivery = queue.get(false);
            if (delivery == null) {
                return;
            }
            // Listed first, so that it is put back if the filter throws.
            others.add(delivery);
            if (filter.test(delivery.message())) {
                others.remove(others.size() - 1);
                queue.acknowledge(delivery.entry());
                taken.add(delivery.message());
            }
        }
    }

    /** What it found, for the end of a failure's message. */
    @Override
    public String toString() {
        return list("matched", taken)
                + list("did not match", others.stream().map(Delivery::message).toList())
                + (scanned != null && scanned.consumers() > 0
                        ? "\nThe queue has a consumer, which gets messages first. Use watch() on its exchange."
                        : "");
    }

    private static String list(String verdict, List<Message> messages) {
        StringBuilder text = new StringBuilder();
        for (Message message : messages.subList(0, Math.min(SHOWN, messages.size()))) {
            String body = message.text();
            text.append("\n  " + verdict + ": key '" + message.routingKey() + "', " + message.properties() + ", body ")
                    .append(body, 0, Math.min(SHOWN_CHARACTERS, body.length()));
        }
        return text + (messages.size() > SHOWN ? "\n  and " + (messages.size() - SHOWN) + " more" : "");
    }
}
