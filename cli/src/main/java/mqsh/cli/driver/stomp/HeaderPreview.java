package mqsh.cli.driver.stomp;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.LossyReadException;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Json;
import mqsh.model.Message;
import mqsh.stomp.Frame;
import mqsh.stomp.MessageHeaders;

/**
 * The first messages of a classic queue, as RabbitMQ's management API shows them. RabbitMQ gives a STOMP client text and
 * integer headers as text, and silently leaves out all others. So before a {@code move} or a {@code dump --take}, this
 * preview shows whether the messages have only text headers, and afterwards that each message taken was one of them.
 *
 * <p>The API gets the messages and requeues them. In a classic queue that keeps their order, and marks them as redelivered.
 */
final class HeaderPreview {
    private static final int FIRST_BATCH = 16;
    private static final int GROWTH = 32;

    /** The API gets messages one by one, a few thousand in a second. */
    private static final int MAX_MESSAGES = 10_000;

    /** The broker holds all the bodies of one request in memory. */
    private static final long MAX_BYTES = 128 << 20;

    /** RabbitMQ stores these headers of a SEND frame with the message, although they describe only the frame. */
    private static final Set<String> OF_THE_FRAME = Set.of(Frame.CONTENT_LENGTH, Frame.RECEIPT, "transaction");

    private record Fingerprint(Map<String, String> headers, long bodyBytes) {}

    private final Destination queue;
    private final Queue<Fingerprint> untaken = new ArrayDeque<>();
    private long size;

    private HeaderPreview(Destination queue) {
        this.queue = queue;
    }

    /** Fails unless all the wanted messages can be seen and would come whole. It looks at a few first, to refuse early. */
    static HeaderPreview of(ManagementApi api, String queue, long depth, ReadRequest request) {
        long wanted = request.mode().filtered() ? ReadRequest.UNLIMITED : request.limit();
        if (Math.min(wanted, depth) > MAX_MESSAGES) {
            throw tooMany(request.from(), MAX_MESSAGES);
        }
        long count = Math.min(wanted, FIRST_BATCH);
        while (true) {
            HeaderPreview preview = new HeaderPreview(request.from());
            long bytes = 0;
            for (JsonNode message : browse(api, queue, count, request.from())) {
                preview.add(message);
                bytes += message.path("payload_bytes").asLong();
            }
            if (preview.size < count || count == wanted) {
                return preview;
            }
            long most = Math.min(MAX_MESSAGES, MAX_BYTES / Math.max(1, bytes / count));
            if (count >= most) {
                throw tooMany(request.from(), count);
            }
            count = Math.min(Math.min(wanted, most), count * GROWTH);
        }
    }

    /** The refusal for a queue whose messages cannot be previewed. */
    static LossyReadException unchecked(Destination queue, String obstacle) {
        return refusal("mqsh cannot tell whether the messages in " + queue + " have any: " + obstacle);
    }

    private static LossyReadException tooMany(Destination queue, long most) {
        return unchecked(queue, "it checks at most " + most + " of them in one run, so give that as --count");
    }

    private static LossyReadException refusal(String finding) {
        return new LossyReadException(
                "over STOMP, RabbitMQ drops or alters headers that are not text, and " + finding, "Use amqp://");
    }

    private static JsonNode browse(ManagementApi api, String queue, long count, Destination from) {
        JsonNode request = Json.object()
                .put("count", count)
                .put("ackmode", "ack_requeue_true")
                .put("encoding", "base64")
                .put("truncate", 0);
        try {
            return api.post(ManagementApi.path("queues", api.vhost(), queue, "get"), request);
        } catch (InDoubtException noAnswer) {
            throw unchecked(from, api.name() + " did not show " + count + " of them in time, so give a lower --count");
        } catch (RefusedException | UnreachableException | NotFoundException obstacle) {
            throw unchecked(from, obstacle.getMessage());
        }
    }

    private void add(JsonNode message) {
        JsonNode properties = message.path("properties");
        if (properties.has("cluster_id")) {
            throw refusal("it would also drop the property cluster_id of a message in " + queue);
        }
        Map<String, String> headers = new HashMap<>();
        for (Map.Entry<String, JsonNode> header : properties.path("headers").properties()) {
            String name = header.getKey();
            if (isPartOfMessage(name)) {
                if (!header.getValue().isTextual() || MessageHeaders.isReserved(name)) {
                    throw refusal(
                            "a message in " + queue + " would lose its header '" + name + "' or that header's type");
                }
                headers.put(name, header.getValue().asText());
            }
        }
        untaken.add(new Fingerprint(headers, message.path("payload_bytes").asLong()));
        size++;
    }

    private static boolean isPartOfMessage(String header) {
        return !OF_THE_FRAME.contains(header) && !DeliveryCounts.isCount(header);
    }

    /** How many messages were previewed. */
    long size() {
        return size;
    }

    /**
     * Fails unless the message is the next one of the preview. It may have had a header of bytes, which the API shows as
     * text and STOMP leaves out.
     */
    void requirePreviewed(Message message, boolean redelivered) {
        Map<String, String> headers = new HashMap<>();
        message.properties().headers().entries().forEach((name, value) -> {
            if (isPartOfMessage(name)) {
                headers.put(name, value.toString());
            }
        });
        if (!redelivered) {
            throw unchecked(queue, "one arrived after the check, so run the command again");
        }
        if (!new Fingerprint(headers, message.body().length).equals(untaken.poll())) {
            throw refusal(
                    "a message in " + queue
                            + " came with other headers than the management API shows, or another consumer changed the queue meanwhile");
        }
    }
}
