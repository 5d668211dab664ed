package mqsh.cli.driver;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.OptionalLong;
import mqsh.cli.support.Words;
import mqsh.model.FieldTable;

/** The capability to manage queues. Rows use the field names of RabbitMQ's management API. */
public interface QueueAdmin {
    /** Exact counts at one moment. {@code unacknowledged} is empty where the broker does not tell. */
    record Depth(long ready, OptionalLong unacknowledged, long consumers) {
        /** Those that are ready, and those known to be unacknowledged. */
        public long messages() {
            return ready + unacknowledged.orElse(0);
        }

        /** Completes "queue NAME ..."; empty if deleting the queue would lose nothing. */
        public String riskOfDeleting() {
            long held = unacknowledged().orElse(0);
            if (messages() > 0) {
                return "holds " + Words.messages(messages())
                        + (held > 0 ? ", " + held + " of them unacknowledged" : "");
            }
            // A quorum queue is slow to report unacknowledged messages, but counts whoever holds one as a consumer.
            if (consumers() > 0) {
                return "has " + Words.count(consumers(), "consumer");
            }
            return unacknowledged().isEmpty()
                    ? "may hold unacknowledged messages, which only the management API (--api) can count"
                    : "";
        }
    }

    /** With at least {@code name}, {@code messages} and {@code consumers}. */
    List<JsonNode> list();

    JsonNode show(String queue);

    /** Exit 4 if there is no such queue. */
    Depth depth(String queue);

    /** Durable. Does nothing if the same queue exists. */
    void create(String queue, FieldTable arguments);

    /** Unconditionally: the command has asked already. */
    void delete(String queue);

    /** Returns how many messages were removed. */
    long purge(String queue);
}
