package mqsh.cli.command.listing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.admin.QueueAdmin.Count;
import mqsh.cli.driver.admin.QueueAdmin.Recount;
import mqsh.cli.support.Words;

/**
 * Lists the queues whose names match. Counts that a decision depends on come from the queues themselves, because the
 * broker's statistics lag. The row of a queue that does not answer has no counts.
 */
public record QueueSurvey(Invocation invocation, boolean allVhosts, Predicate<String> named) {
    private static final Set<String> DEPTHS =
            Set.of("messages", "messages_ready", "messages_unacknowledged", "unacked");

    private static final Set<String> USUAL = Set.of(
            "name", "vhost", "type", "arguments", "messages", "messages_ready", "messages_unacknowledged", "consumers");

    public static QueueAdmin queues(Broker broker) {
        return broker.require(QueueAdmin.class, "manage queues. Use the broker's own protocol or console");
    }

    /** The rows with current counts of messages and consumers. */
    public List<JsonNode> counted() {
        return rows(Set.of(Count.MESSAGES, Count.CONSUMERS), true);
    }

    /**
     * The rows for a listing, before {@code --where} is applied. The counts that it or {@code --sort} reads are
     * current.
     */
    public static List<JsonNode> of(Invocation invocation, ListingOptions options) {
        RowFilter filter = options.filter();
        return new QueueSurvey(invocation, options.allVhosts(), filter::matchesName)
                .rows(
                        countsReadBy(filter, options.sortFields()),
                        filter.hasExpression() || options.needsMoreThan(USUAL, invocation.out()));
    }

    public static Set<Count> countsReadBy(RowFilter filter, List<String> sortFields) {
        boolean messages = reads(filter, sortFields, DEPTHS);
        if (reads(filter, sortFields, Set.of("consumers"))) {
            return messages ? Set.of(Count.MESSAGES, Count.CONSUMERS) : Set.of(Count.CONSUMERS);
        }
        return messages ? Set.of(Count.MESSAGES) : Set.of();
    }

    private static boolean reads(RowFilter filter, List<String> sortFields, Set<String> fields) {
        return filter.mayRead(fields)
                || sortFields.stream()
                        .anyMatch(typed -> fields.stream()
                                .anyMatch(field -> typed.equalsIgnoreCase(field) || typed.equals("." + field)));
    }

    /** Unless {@code whole}, a row may have only the settings and the counts. */
    public List<JsonNode> rows(Set<Count> needed, boolean whole) {
        Recount first = take(needed, whole);
        if (allVhosts) {
            Vhosts.warnOfClosed(invocation, first.rows());
        }
        if (needed.contains(Count.MESSAGES) && first.lagging() > 0) {
            // Some queues report their depth only every few seconds, so wait for a report that is newer than this
            // request.
            invocation.cancellation().sleepOrThrow(QueueAdmin.Certainty.LAG);
            first = take(needed, whole);
        }
        if (needed.contains(Count.CONSUMERS) && first.unasked() > 0) {
            invocation
                    .notices()
                    .info(
                            "The consumers of " + Words.count(first.unasked(), "queue")
                                    + " are from statistics, seconds old: exclusive or expiring ones, or not this user's to ask.");
        }
        return first.rows();
    }

    /** Complete rows without waiting for lagging counts, and without notices. It suits a view that polls. */
    public List<JsonNode> latest() {
        return take(Set.of(), true).rows();
    }

    private Recount take(Set<Count> needed, boolean whole) {
        List<JsonNode> listed = queues(invocation.broker()).list(allVhosts, named, whole);
        boolean few = listed.size() <= QueueAdmin.FEW;
        if (!few && needed.isEmpty()) {
            return new Recount(listed, 0, 0);
        }
        List<Recount> parts = new ArrayList<>();
        Vhosts.visit(invocation, listed, allVhosts, (broker, rows) -> {
            invocation.cancellation().throwIfCancelled();
            parts.add(queues(broker).recount(rows, few || needed.contains(Count.CONSUMERS), invocation.cancellation()));
        });
        return new Recount(
                parts.stream().map(Recount::rows).flatMap(List::stream).toList(),
                parts.stream().mapToInt(Recount::unasked).sum(),
                parts.stream().mapToInt(Recount::lagging).sum());
    }
}
