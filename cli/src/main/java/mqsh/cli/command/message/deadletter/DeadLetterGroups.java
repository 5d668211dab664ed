package mqsh.cli.command.message.deadletter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mqsh.cli.framework.FailedMessage;
import mqsh.cli.output.Column;
import mqsh.cli.output.Output;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;

/** Dead letters, counted by origin and cause. */
final class DeadLetterGroups {
    private static final List<Duration> AGES =
            List.of(Duration.ofMinutes(5), Duration.ofHours(1), Duration.ofDays(1), Duration.ofDays(7));

    /** Words with digits are masked, because ids, amounts and times would put each message in a group of its own. */
    private static final Pattern WORD_WITH_DIGIT =
            Pattern.compile("(?<![\\w-])(?=[\\w-]*\\d)[\\w-]++(?:[.:,]\\d[\\w-]*+)*+");

    private static final int SHOWN_DETAIL = 100;

    private record Key(List<String> origins, String reason, String pattern) {}

    private static final class Group {
        private final Key key;
        private String detail;
        private long messages;
        private Instant oldest = Instant.MAX;
        private Instant newest = Instant.MIN;

        Group(Key key, String detail) {
            this.key = key;
            this.detail = detail;
        }
    }

    private final Map<Key, Group> groups = new HashMap<>();

    void count(FailedMessage letter) {
        String detail = letter.cause().detail();
        Key key = new Key(
                letter.origin().candidates(),
                letter.cause().reason(),
                WORD_WITH_DIGIT.matcher(detail).replaceAll("*"));
        Group group = groups.computeIfAbsent(key, unused -> new Group(key, detail));
        group.messages++;
        group.detail = detail.equals(group.detail) ? detail : key.pattern();
        Instant time = letter.time();
        if (time != null) {
            group.oldest = time.isBefore(group.oldest) ? time : group.oldest;
            group.newest = time.isAfter(group.newest) ? time : group.newest;
        }
    }

    /** Prints the groups, largest first. */
    void print(Output out) {
        Instant now = Instant.now();
        List<ObjectNode> rows = groups.values().stream()
                .sorted(Comparator.<Group>comparingLong(group -> -group.messages)
                        .thenComparing(group -> group.key.toString()))
                .map(group -> row(group, now))
                .toList();
        List<Column> columns = new ArrayList<>(List.of(
                Column.text("ORIGIN", DeadLetterGroups::origin),
                Column.of("REASON", "reason"),
                Column.of("AGE", "age"),
                Column.of("MESSAGES", "messages"),
                Column.of("OLDEST", "oldest"),
                Column.of("NEWEST", "newest")));
        if (rows.stream().anyMatch(row -> row.has("cause"))) {
            columns.add(Column.text(
                    "CAUSE", row -> Words.shortened(row.path("cause").asText(), SHOWN_DETAIL)));
        }
        out.listing(rows, columns.toArray(Column[]::new));
    }

    private static ObjectNode row(Group group, Instant now) {
        List<String> origins = group.key.origins();
        boolean dated = !group.oldest.equals(Instant.MAX);
        ObjectNode row = Json.object()
                .put("queue", origins.size() == 1 ? origins.get(0) : null)
                .put("reason", group.key.reason())
                .put("age", dated ? age(Duration.between(group.oldest, now)) : "unknown")
                .put("messages", group.messages);
        if (dated) {
            row.put("oldest", group.oldest.truncatedTo(ChronoUnit.SECONDS).toString());
            row.put("newest", group.newest.truncatedTo(ChronoUnit.SECONDS).toString());
        }
        if (!group.detail.isEmpty()) {
            row.put("cause", group.detail);
        }
        if (origins.size() > 1) {
            origins.forEach(row.putArray("possible_queues")::add);
        }
        return row;
    }

    private static String origin(JsonNode row) {
        return row.path("queue")
                .asText(row.path("possible_queues")
                        .valueStream()
                        .map(JsonNode::asText)
                        .collect(Collectors.joining(" or ")));
    }

    private static String age(Duration age) {
        return AGES.stream()
                .filter(limit -> age.compareTo(limit) <= 0)
                .findFirst()
                .map(limit -> "under " + Durations.format(limit))
                .orElse("over " + Durations.format(AGES.get(AGES.size() - 1)));
    }
}
