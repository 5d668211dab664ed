package mqsh.cli.driver.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Words;
import mqsh.model.FieldTable;

/** The capability to manage queues. Rows use the field names of RabbitMQ's management API. */
public interface QueueAdmin {
    /** A listing of up to this many queues always asks each queue for exact counts, since statistics may be stale. */
    int FEW = 200;

    enum Count {
        MESSAGES,
        CONSUMERS
    }

    /**
     * Rows with their counts taken anew.
     *
     * @param unasked how many keep the broker's statistics for their consumers
     * @param lagging how many of those keep a count of messages that may be {@link Certainty#LAG} old
     */
    record Recount(List<JsonNode> rows, int unasked, int lagging) {}

    /** How far a {@link Depth} can be trusted. RabbitMQ's quorum queues and streams report only every few seconds. */
    enum Certainty {
        EXACT,
        /** The ready messages and the consumers are exact. The other counts may be {@link #LAG} old. */
        HELD_MAY_LAG,
        /**
         * No message was ready, but the broker's counts disagree, or may not include parked messages yet. Ask again.
         */
        UNSETTLED,
        /** The queue did not answer, so a count of 0 says nothing. */
        UNANSWERED;

        /** Counts that have not changed for this long can be trusted. */
        public static final Duration LAG = Duration.ofMillis(5_500);
    }

    /**
     * The counts at one moment.
     *
     * @param unacknowledged empty where the broker does not tell
     * @param parked those that wait for a delayed retry, or to be dead-lettered
     * @param scheduled those that are in the queue, and not due yet
     */
    record Depth(
            long ready, OptionalLong unacknowledged, long consumers, long parked, long scheduled, Certainty certainty) {
        public Depth(long ready, OptionalLong unacknowledged, long consumers, long parked, Certainty certainty) {
            this(ready, unacknowledged, consumers, parked, 0, certainty);
        }

        public Depth(long ready, OptionalLong unacknowledged, long consumers) {
            this(ready, unacknowledged, consumers, 0, Certainty.EXACT);
        }

        /** The number of messages in every state that the broker reports. */
        public long messages() {
            return ready + parked + scheduled + unacknowledged.orElse(0);
        }

        public boolean isDoubtful() {
            return certainty == Certainty.UNSETTLED || certainty == Certainty.UNANSWERED;
        }

        /** Completes "queue NAME ..."; empty if deleting the queue would lose nothing. */
        public String riskOfDeleting() {
            long held = unacknowledged().orElse(0);
            if (messages() > 0) {
                return "holds " + Words.messages(messages())
                        + (held > 0 ? ", " + held + " of them unacknowledged" : "");
            }
            if (certainty == Certainty.UNANSWERED) {
                return "does not answer, so it may hold messages";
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

    /**
     * The queues whose names match, with the counts from the broker's statistics. A broker without virtual hosts
     * ignores {@code allVhosts}.
     *
     * @param whole false if the settings and the counts are all that is needed of a row
     */
    default List<JsonNode> list(boolean allVhosts, Predicate<String> named, boolean whole) {
        return list().stream()
                .filter(row -> named.test(row.path("name").asText()))
                .toList();
    }

    /**
     * Replaces the counts that may be stale by asking each queue. The rows must be of this virtual host.
     *
     * @param consumers false if only the counts of messages matter
     */
    default Recount recount(List<JsonNode> rows, boolean consumers, Cancellation cancellation) {
        return new Recount(rows, 0, 0);
    }

    JsonNode show(String queue);

    /** Throws {@code NotFoundException} if there is no such queue. */
    Depth depth(String queue);

    /** As {@link #depth}, but a doubtful count is taken again until it is sure or {@link Certainty#LAG} has passed. */
    default Depth settledDepth(String queue, Cancellation cancellation) {
        return settledDepth(queue, Deadline.after(Certainty.LAG), cancellation);
    }

    /** The same, with a deadline that several queues can share. */
    default Depth settledDepth(String queue, Deadline settled, Cancellation cancellation) {
        while (true) {
            boolean last = settled.passed();
            Depth depth = depth(queue);
            if (last || !depth.isDoubtful()) {
                return depth;
            }
            cancellation.sleepOrThrow(settled.remaining(Cancellation.SLICE));
        }
    }

    /** Creates a durable queue. Does nothing if the same queue exists. */
    void create(String queue, FieldTable arguments);

    /** Deletes the queue even if it holds messages. The caller has got the user's consent. */
    void delete(String queue);

    /** Deletes a queue that was just found empty. A broker that can check refuses if a message has arrived since. */
    default void deleteEmpty(String queue) {
        delete(queue);
    }

    /** Returns how many messages were removed. */
    long purge(String queue);
}
