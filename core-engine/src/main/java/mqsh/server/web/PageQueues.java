package mqsh.server.web;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import mqsh.queue.QueueType;
import mqsh.queue.WaitingMessage;

/** A queue on the page. Looking delivers nothing, and a change applies only to the very queue that was looked at. */
final class PageQueues {
    private static final int PAGE_SIZE = 50;
    /** One look reads no further once it has read this much; the next goes on. */
    private static final int ENOUGH_BYTES = 2 << 20;

    private final String run = UUID.randomUUID().toString();

    static FieldTable.Builder counts(MessageQueue queue) {
        QueueCounts counts = queue.counts();
        return FieldTable.builder()
                .put("name", queue.name())
                .put("ready", counts.ready())
                .put("unacknowledged", counts.unacknowledged())
                .put("consumers", counts.consumers());
    }

    /** A page of ready messages. Of one that the browser has already, only the id is given. */
    FieldTable look(PageRequest request) {
        MessageQueue queue = request.asClient(client -> client.declarations().readableQueue(request.text("queue")));
        Set<String> known = request.text("identity").equals(identity(queue))
                ? Set.copyOf(Arrays.asList(request.text("known").split(",")))
                : Set.of();
        long lastPage = Math.max(0, queue.counts().ready() - 1) / PAGE_SIZE;
        long page = Math.min(request.number("page"), lastPage);
        List<FieldValue> rows = new ArrayList<>();
        long bytes = 0;
        for (WaitingMessage waiting :
                queue.browseAfter(page * PAGE_SIZE).limit(PAGE_SIZE).toList()) {
            String id = Long.toString(waiting.id());
            if (known.contains(id)) {
                rows.add(FieldTable.builder().put("id", id).build());
            } else if (bytes < ENOUGH_BYTES) {
                ShownMessage message = ShownMessage.of(waiting.content().get());
                bytes += message.bytes() + message.start().properties().storedBytes();
                rows.add(message.row().put("id", id).build());
            } else {
                break;
            }
        }
        return counts(queue)
                .put("identity", identity(queue))
                .put("stream", queue.type() == QueueType.STREAM)
                .put("holds", holds(queue))
                .put("page", page)
                .put("last_page", lastPage)
                .put("skipped", page * PAGE_SIZE)
                .put("messages", new FieldValue.Array(rows))
                .build();
    }

    /** The whole body of one ready message. */
    byte[] body(PageRequest request) {
        long id = request.number("id");
        return request.asClient(client -> seenQueue(request, client))
                .browse()
                .filter(waiting -> waiting.id() == id)
                .findFirst()
                .orElseThrow(PageQueues::gone)
                .content()
                .get()
                .body();
    }

    /** Removes the one message that the page names. */
    FieldTable take(PageRequest request) {
        Set<Long> id = Set.of(request.number("id"));
        int taken = request.asClient(client -> client.declarations()
                .removable(seenQueue(request, client), "taking")
                .take(id));
        if (taken == 0) {
            throw gone();
        }
        return FieldTable.EMPTY;
    }

    FieldTable purge(PageRequest request) {
        return request.asClient(client -> removed(
                client.declarations().purgeQueue(agreedQueue(request, client).name())));
    }

    FieldTable delete(PageRequest request) {
        return request.asClient(client -> {
            MessageQueue queue = agreedQueue(request, client);
            long held = holds(queue);
            client.declarations().deleteQueue(queue.name(), false, false);
            return removed(held);
        });
    }

    /** The user who agreed to lose an empty queue did not agree to lose messages. */
    private MessageQueue agreedQueue(PageRequest request, Client client) {
        MessageQueue queue = seenQueue(request, client);
        if (holds(queue) > 0 && !request.text("force").equals("true")) {
            throw ReplyCode.PRECONDITION_FAILED.because("the queue is no longer empty, so it was left as it is");
        }
        return queue;
    }

    private MessageQueue seenQueue(PageRequest request, Client client) {
        MessageQueue queue = client.declarations().readableQueue(request.text("queue"));
        if (!request.text("identity").equals(identity(queue))) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "the queue was declared again or the broker restarted, so nothing was done");
        }
        return queue;
    }

    /** An id names another message after a restart, or in a new queue of the same name. */
    private String identity(MessageQueue queue) {
        return run + System.identityHashCode(queue);
    }

    /** With those that are unacknowledged, or wait for a retry. */
    private static long holds(MessageQueue queue) {
        return Math.max(queue.held(), queue.counts().ready());
    }

    private static FieldTable removed(long messages) {
        return FieldTable.builder().put("removed", messages).build();
    }

    private static BrokerException gone() {
        return ReplyCode.NOT_FOUND.because("that message no longer waits in the queue, so nothing was done");
    }
}
