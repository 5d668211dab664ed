package mqsh.cli.command.message;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.DeadLettering;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Source;
import mqsh.cli.output.Column;
import mqsh.cli.output.Progress;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "list",
        description = "Count dead letters by origin, reason and age, and leave them where they are.",
        footer = {
            "mqsh dead-letters list orders.dlq",
            "mqsh dead-letters list orders.dlq --where '.json.tenant == \"acme\"' -o json"
        })
final class ListDeadLetters implements Action.Reads {
    private static final List<Duration> AGES =
            List.of(Duration.ofMinutes(5), Duration.ofHours(1), Duration.ofDays(1), Duration.ofDays(7));
    private static final DeadLettering.Death UNKNOWN = new DeadLettering.Death("", "unknown", null);

    @Mixin
    private DeadLetterSelection deadLetters = new DeadLetterSelection();

    /** @param age how many of {@link #AGES} it is past; -1 if unknown */
    private record Group(String queue, String reason, int age) {}

    private final Map<Group, ObjectNode> groups = new TreeMap<>(
            Comparator.comparing(Group::queue).thenComparing(Group::reason).thenComparingInt(Group::age));

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        DeadLettering deaths = DeadLetterSelection.capability(invocation);
        Instant now = Instant.now();
        Sink sink = Sink.of(delivery -> count(deaths.deathOf(delivery.message()).orElse(UNKNOWN), now));
        Pump pump = deadLetters
                .pump(invocation, sink, delivery -> true)
                .taking(false)
                .showing(new Progress(invocation.notices(), true));
        Source source = deadLetters.read(invocation, false);
        try {
            Printing.run(pump, source, sink, "Counted");
        } finally {
            invocation
                    .out()
                    .listing(
                            List.copyOf(groups.values()),
                            Column.of("ORIGIN", "queue"),
                            Column.of("REASON", "reason"),
                            Column.of("AGE", "age"),
                            Column.of("MESSAGES", "messages"),
                            Column.of("OLDEST", "oldest"),
                            Column.of("NEWEST", "newest"));
        }
        deadLetters.warnOfUnseenReason(invocation.notices());
    }

    private void count(DeadLettering.Death death, Instant now) {
        Instant time = death.time();
        int age = time == null
                ? -1
                : (int) AGES.stream()
                        .filter(limit -> time.plus(limit).isBefore(now))
                        .count();
        ObjectNode row = groups.computeIfAbsent(
                new Group(death.queue(), death.reason(), age),
                group -> Json.object()
                        .put("queue", group.queue().isEmpty() ? null : group.queue())
                        .put("reason", group.reason())
                        .put("age", label(age)));
        row.put("messages", row.path("messages").asLong() + 1);
        if (time != null
                && (!row.has("oldest")
                        || time.isBefore(Instant.parse(row.get("oldest").asText())))) {
            row.put("oldest", time.toString());
        }
        if (time != null
                && (!row.has("newest")
                        || time.isAfter(Instant.parse(row.get("newest").asText())))) {
            row.put("newest", time.toString());
        }
    }

    private static String label(int age) {
        if (age < 0) {
            return "unknown";
        }
        return age < AGES.size()
                ? "under " + Durations.format(AGES.get(age))
                : "over " + Durations.format(AGES.get(age - 1));
    }
}
