package mqsh.cli.command.entity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.Batch;
import mqsh.cli.command.listing.BatchOptions;
import mqsh.cli.command.listing.QueueSurvey;
import mqsh.cli.command.listing.RowFilter;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.admin.QueueAdmin.Certainty;
import mqsh.cli.driver.admin.QueueAdmin.Count;
import mqsh.cli.driver.admin.QueueAdmin.Depth;
import mqsh.cli.error.RefusedException;
import mqsh.cli.output.Column;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;

/** Deletes or purges many queues. It selects them, and checks each again just before it acts. */
final class QueueBatch {
    /** What is done to one queue. */
    interface Step {
        /** Unless {@code mayLose}, the queue has just been found empty, and nobody has agreed to lose a message. */
        void apply(QueueAdmin queues, String name, boolean mayLose, ObjectNode outcome);
    }

    /** This field comes only from the broker's statistics, which lag. */
    private static final String BYTES = "message_bytes";

    private final Invocation invocation;
    private final BatchOptions options;
    private final RowFilter filter;
    private final boolean byCounts;
    private final boolean removesQueue;
    private final Batch batch;

    /** One deadline for all queues, because their lagging counts all catch up during the same few seconds. */
    private Deadline settled = Deadline.after(Certainty.LAG);

    /** @param removesQueue true for a deletion, which also removes the bindings, the consumers and their unacknowledged messages */
    QueueBatch(
            Invocation invocation, BatchOptions options, RowFilter filter, Batch.Wording words, boolean removesQueue) {
        this.removesQueue = removesQueue;
        this.invocation = invocation;
        this.options = options;
        this.filter = filter;
        this.byCounts = !QueueSurvey.countsReadBy(filter, List.of()).isEmpty() || filter.mayRead(Set.of(BYTES));
        this.batch = new Batch(invocation, options, words);
    }

    /** Selects, shows and asks. Returns false after a dry run. */
    boolean propose(List<String> names) {
        QueueAdmin queues = QueueSurvey.queues(invocation.broker());
        if (names.isEmpty()) {
            Set<Count> needed = options.isForced() && !options.isDryRun()
                    ? QueueSurvey.countsReadBy(filter, List.of())
                    : Set.of(Count.MESSAGES, Count.CONSUMERS);
            List<JsonNode> rows = new QueueSurvey(invocation, options.allVhosts(), filter::matchesName)
                    .rows(needed, filter.hasExpression() || invocation.out().isJson());
            batch.add(options.requireSome(
                    invocation, "queue", filter, filter.select(rows, RowFilter.NAME, invocation.notices())));
        } else {
            batch.add(
                    names,
                    name -> withCounts(
                            Json.object().put("name", name),
                            options.isForced() ? queues.depth(name) : settle(queues, name)));
        }
        return batch.propose(
                this::stake,
                true,
                Column.of("NAME", "name"),
                Column.of("MESSAGES", "messages"),
                Column.of("UNACKED", "messages_unacknowledged"),
                Column.of("CONSUMERS", "consumers"));
    }

    private String stake() {
        long consumers = sum("consumers");
        boolean known = batch.rows().stream().allMatch(row -> row.has("messages"));
        String delayed = removesQueue ? DelayedMessageRisk.ofDeleting(invocation, batch.rows(), false) : "";
        return (known ? "" : "at least ")
                + Words.messages(sum("messages"))
                + (consumers > 0 ? " and " + Words.count(consumers, "consumer") : "")
                + (delayed.isEmpty() ? "" : " and " + delayed);
    }

    private long sum(String count) {
        return batch.rows().stream().mapToLong(row -> row.path(count).asLong()).sum();
    }

    List<ObjectNode> act(Step step) {
        settled = Deadline.after(Certainty.LAG);
        return batch.act(true, broker -> {
            QueueAdmin queues = QueueSurvey.queues(broker);
            return (row, outcome) -> step.apply(queues, row.path("name").asText(), checkAgain(queues, row), outcome);
        });
    }

    void report(List<ObjectNode> outcomes, String amount) {
        batch.report(outcomes, amount);
    }

    /** Refuses a queue that is no longer what was selected or shown. Returns whether its messages may be lost. */
    private boolean checkAgain(QueueAdmin queues, JsonNode shown) {
        if (options.isForced() && !byCounts) {
            return true;
        }
        String name = shown.path("name").asText();
        Depth now = settle(queues, name);
        if (removesQueue && now.messages() == 0 && now.certainty() == Certainty.HELD_MAY_LAG && !settled.passed()) {
            // The queue's consumers may hold unacknowledged messages that it has not reported yet.
            invocation.cancellation().sleepOrThrow(settled.remaining());
            now = settle(queues, name);
        }
        ObjectNode row = withCounts(shown.deepCopy(), now);
        String state = now.riskOfDeleting().isEmpty() ? "is empty" : now.riskOfDeleting();
        if (holdsMessages(row)
                && filter.mayRead(Set.of(BYTES))
                && shown.path(BYTES).asLong() == 0) {
            throw new RefusedException("it " + state + ", whose bytes the statistics do not show yet, so it was left");
        }
        if (!filter.stillHolds(row)) {
            throw new RefusedException("it " + state + " by now, and no longer matches --where, so it was left");
        }
        boolean gainedMessages = !holdsMessages(shown) && holdsMessages(row);
        boolean gainedConsumers = removesQueue && shown.path("consumers").asLong(1) == 0 && now.consumers() > 0;
        if (!options.isForced() && (gainedMessages || gainedConsumers)) {
            throw new RefusedException("it " + state + " by now, which was not shown, so it was left");
        }
        // If the queue was selected for being empty, return false, so that the broker refuses should a message arrive
        // now.
        return holdsMessages(row)
                || (options.isForced()
                        && filter.stillHolds(row.put("messages", 1).put("messages_ready", 1)));
    }

    /** A queue without a count is assumed to hold messages. */
    private static boolean holdsMessages(JsonNode row) {
        return row.path("messages").asLong(1) > 0;
    }

    private Depth settle(QueueAdmin queues, String name) {
        return queues.settledDepth(name, settled, invocation.cancellation());
    }

    private static ObjectNode withCounts(ObjectNode row, Depth depth) {
        row.remove(List.of("messages", "messages_ready", "messages_unacknowledged", "consumers"));
        if (depth.certainty() == Certainty.UNANSWERED) {
            return row;
        }
        depth.unacknowledged().ifPresent(held -> row.put("messages_unacknowledged", held));
        if (depth.messages() > 0 || depth.unacknowledged().isPresent()) {
            row.put("messages", depth.messages());
        }
        return row.put("messages_ready", depth.ready()).put("consumers", depth.consumers());
    }
}
