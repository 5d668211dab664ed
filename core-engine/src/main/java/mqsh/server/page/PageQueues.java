package mqsh.server.page;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import mqsh.queue.QueueType;
import mqsh.queue.WaitingMessage;
import org.jspecify.annotations.Nullable;

/** Lists a queue's ready messages without delivering them, and takes or purges them on request. */
final class PageQueues {
    private static final int PAGE_SIZE = 50;
    /** One request stops adding messages at this size. The page's next request gets the rest. */
    private static final int MAX_BYTES_PER_REQUEST = 4 << 20;

    private PageQueues() {}

    static FieldTable.Builder counts(MessageQueue queue) {
        QueueCounts counts = queue.counts();
        return FieldTable.builder()
                .put("name", queue.name())
                .put("ready", counts.ready())
                .put("unacknowledged", counts.unacknowledged())
                .put("consumers", counts.consumers());
    }

    /** One page of ready messages. For a message that the browser already has, it sends only the id. */
    static DecodingThread.Response browse(PageRequest request) {
        MessageQueue queue = request.asClient(client -> client.declarations().readableQueue(request.text("queue")));
        Set<String> known = request.text("identity").equals(Identities.of(queue))
                ? Set.copyOf(Arrays.asList(request.text("known").split(",")))
                : Set.of();
        long lastPage = Math.max(0, queue.counts().ready() - 1) / PAGE_SIZE;
        long page = Math.min(request.number("page"), lastPage);
        Map<String, @Nullable ShownMessage> byId = new LinkedHashMap<>();
        long bytes = 0;
        for (WaitingMessage waiting :
                queue.browseAfter(page * PAGE_SIZE).limit(PAGE_SIZE).toList()) {
            String id = Long.toString(waiting.id());
            if (known.contains(id)) {
                byId.put(id, null);
            } else if (bytes < MAX_BYTES_PER_REQUEST) {
                ShownMessage shown = shown(waiting.content().get());
                bytes += shown.bodyBytes() + shown.message().properties().storedBytes();
                byId.put(id, shown);
            } else {
                break;
            }
        }
        FieldTable.Builder answer = counts(queue)
                .put("identity", Identities.of(queue))
                .put("stream", queue.type() == QueueType.STREAM)
                .put("page", page)
                .put("last_page", lastPage)
                .put("skipped", page * PAGE_SIZE);
        return reader -> {
            List<FieldValue> rows = new ArrayList<>();
            byId.forEach((id, shown) -> rows.add((shown == null ? FieldTable.builder() : shown.row(reader))
                    .put("id", id)
                    .build()));
            return answer.put("messages", new FieldValue.Array(rows)).build();
        };
    }

    /** The whole body of one ready message. */
    static byte[] body(PageRequest request) {
        return message(request).body();
    }

    /** As much of one ready message's decoded body as the page ever shows. */
    static DecodingThread.Response decodedBody(PageRequest request) {
        ShownMessage shown = shown(message(request));
        return reader -> shown.decoded(reader, ShownMessage.MAX_LENGTH);
    }

    /** Removes the one message that the request names. */
    static FieldTable take(PageRequest request) {
        Set<Long> id = Set.of(request.number("id"));
        int taken = request.asClient(client -> client.declarations()
                .removable(sameQueue(request, client), "taking")
                .take(id));
        if (taken == 0) {
            throw gone();
        }
        return FieldTable.EMPTY;
    }

    static FieldTable purge(PageRequest request) {
        int purged = request.asClient(client ->
                client.declarations().purgeQueue(sameQueue(request, client).name()));
        return FieldTable.builder().put("purged", purged).build();
    }

    private static ShownMessage shown(Message message) {
        return ShownMessage.of(message, ShownMessage.MAX_DECODED_BYTES, ShownMessage.MAX_LENGTH);
    }

    private static Message message(PageRequest request) {
        long id = request.number("id");
        return request.asClient(client -> sameQueue(request, client))
                .browse()
                .filter(waiting -> waiting.id() == id)
                .findFirst()
                .orElseThrow(PageQueues::gone)
                .content()
                .get();
    }

    /** In a later queue of the same name, a message id would name another message. */
    private static MessageQueue sameQueue(PageRequest request, Client client) {
        MessageQueue queue = client.declarations().readableQueue(request.text("queue"));
        Identities.require(request, "queue", queue);
        return queue;
    }

    private static BrokerException gone() {
        return ReplyCode.NOT_FOUND.because("that message no longer waits in the queue, so nothing was done");
    }
}
