package mqsh.cli.command.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.check.Check.Step;
import mqsh.cli.command.listing.QueueSurvey;
import mqsh.cli.command.listing.RowFilter;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.management.ApiRows;
import mqsh.cli.driver.management.RabbitMqHealth;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Glob;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import mqsh.topology.TopologyPhrases;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code check} that apply to each selected queue. */
final class QueueLimits {
    @Option(
            names = "--queue",
            paramLabel = "GLOB",
            description = "Check only these queues, such as 'orders.*'. Fail if none matches.")
    private List<String> patterns = new ArrayList<>();

    @Option(
            names = "--max-messages",
            paramLabel = "N",
            description = "Fail if a queue holds more messages, unacknowledged ones included.")
    private @Nullable Long maxMessages;

    @Option(
            names = "--max-unacked",
            paramLabel = "N",
            description = "Fail if a queue has more unacknowledged messages.")
    private @Nullable Long maxUnacked;

    @Option(names = "--min-consumers", paramLabel = "N", description = "Fail if a queue has fewer consumers.")
    private @Nullable Long minConsumers;

    @Option(names = "--max-consumers", paramLabel = "N", description = "Fail if a queue has more consumers.")
    private @Nullable Long maxConsumers;

    /** The results, and the queues' rows that they are based on. */
    record Findings(List<Check> checks, List<JsonNode> queues) {
        static final Findings NONE = new Findings(List.of(), List.of());
    }

    boolean isAsked() {
        return namesQueues()
                || Stream.of(maxMessages, maxUnacked, minConsumers, maxConsumers)
                        .anyMatch(Objects::nonNull);
    }

    boolean namesQueues() {
        return !patterns.isEmpty();
    }

    /** Refuses an invalid limit or pattern. */
    void validate() {
        BrokerExpectations.requireCounts(maxMessages, maxUnacked, minConsumers, maxConsumers);
        patterns.forEach(Glob::new);
    }

    Findings check(Invocation invocation, boolean allVhosts) {
        if (!isAsked()) {
            return Findings.NONE;
        }
        List<JsonNode> queues = new ArrayList<>();
        List<Check> checks = new ArrayList<>();
        checks.add(Step.QUEUES.attempt(() -> {
            queues.addAll(new QueueSurvey(invocation, allVhosts, new RowFilter(patterns, null)::matchesName).counted());
            return presence(queues, invocation.broker(), allVhosts);
        }));
        if (!queues.isEmpty()) {
            within(Step.MESSAGES, "messages", "message", null, maxMessages, queues, allVhosts)
                    .ifPresent(checks::add);
            within(
                            Step.UNACKED,
                            "messages_unacknowledged",
                            "unacknowledged message",
                            null,
                            maxUnacked,
                            queues,
                            allVhosts)
                    .ifPresent(checks::add);
            within(Step.CONSUMERS, "consumers", "consumer", minConsumers, maxConsumers, queues, allVhosts)
                    .ifPresent(checks::add);
        }
        return new Findings(checks, queues);
    }

    private Check presence(List<JsonNode> queues, Broker broker, boolean allVhosts) {
        List<String> breaches = new ArrayList<>();
        for (String pattern : patterns) {
            Glob glob = new Glob(pattern);
            if (Json.texts(queues, "name").stream().noneMatch(glob)) {
                breaches.add("no queue matches '" + pattern + "'");
            }
        }
        List<String> paused = new ArrayList<>();
        for (JsonNode queue : queues) {
            String state = queue.path("state").asText();
            if (ApiRows.isDown(queue) || state.equals("paused")) {
                (state.equals("paused") ? paused : breaches)
                        .add(name(queue, allVhosts) + " is "
                                + (state.equals("minority") ? "without a majority" : state));
            }
        }
        if (breaches.isEmpty()
                && allVhosts
                && RabbitMqHealth.orOwn(broker).orElse(null) instanceof RabbitMqHealth rabbit) {
            rabbit.requireSightOf(true);
        }
        return breaches.isEmpty() && !paused.isEmpty()
                ? Step.QUEUES.is(Check.Verdict.WARNING, TopologyPhrases.some(paused, 10))
                : Step.QUEUES.judge(breaches, Words.count(queues.size(), "queue"));
    }

    private static Optional<Check> within(
            Step step,
            String field,
            String noun,
            @Nullable Long least,
            @Nullable Long most,
            List<JsonNode> queues,
            boolean allVhosts) {
        if (least == null && most == null) {
            return Optional.empty();
        }
        List<String> breaches = new ArrayList<>();
        List<String> uncounted = new ArrayList<>();
        for (JsonNode queue : queues.stream()
                .sorted(Comparator.comparingLong(row -> -row.path(field).asLong()))
                .toList()) {
            long count = queue.path(field).asLong();
            String has = name(queue, allVhosts) + " has " + Words.count(count, noun);
            if (!queue.path(field).isNumber()) {
                uncounted.add(name(queue, allVhosts));
            } else if (most != null && count > most) {
                breaches.add(has + " (at most " + most + ")");
            } else if (least != null && count < least) {
                breaches.add(has + " (at least " + least + ")");
            }
        }
        if (breaches.isEmpty() && !uncounted.isEmpty()) {
            return Optional.of(step.hiddenBy(new UnsupportedException(
                    "the broker does not count the " + noun + "s of " + TopologyPhrases.some(uncounted, 5))));
        }
        return Optional.of(step.judge(
                breaches,
                "each has "
                        + (least == null
                                ? "at most " + most
                                : most == null ? "at least " + least : least + " to " + most)));
    }

    private static String name(JsonNode queue, boolean allVhosts) {
        return "'" + queue.path("name").asText() + "'"
                + (allVhosts && queue.has("vhost")
                        ? " in '" + queue.path("vhost").asText() + "'"
                        : "");
    }
}
