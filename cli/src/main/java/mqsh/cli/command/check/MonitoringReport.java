package mqsh.cli.command.check;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mqsh.cli.output.Escapes;

/** What the checks found, in the forms that Nagios and Prometheus read. */
record MonitoringReport(List<Check> checks, List<JsonNode> queues) {
    /** Indexed by exit status. */
    private static final List<String> STATES = List.of("OK", "WARNING", "CRITICAL", "UNKNOWN");

    private static final List<Integer> WORST_FIRST = List.of(2, 3, 1, 0);
    private static final List<String> COUNTS = List.of("messages", "messages_unacknowledged", "consumers");

    /** A broker that does not answer is CRITICAL. UNKNOWN would suggest a fault in the plugin. */
    private static int statusOf(Check check) {
        return switch (check.verdict()) {
            case OK, SKIPPED -> 0;
            case WARNING -> 1;
            case FAILED -> 2;
            case UNKNOWN -> check.isCutOff() ? 2 : 3;
        };
    }

    int nagiosStatus() {
        return checks.stream()
                .map(MonitoringReport::statusOf)
                .min(Comparator.comparing(WORST_FIRST::indexOf))
                .orElse(3);
    }

    /** Nagios reads a vertical bar as the start of the performance data, so any bar in a name is replaced. */
    String nagios() {
        int status = nagiosStatus();
        String text = status == 0
                ? made().map(check -> check.step().toString()).collect(joining(", ")) + " passed"
                : checks.stream()
                        .filter(check -> statusOf(check) != 0)
                        .sorted(Comparator.comparing(check -> WORST_FIRST.indexOf(statusOf(check))))
                        .map(check -> check.step() + ": " + check.detail())
                        .collect(joining("; "));
        String data = COUNTS.stream()
                .filter(count -> !queues.isEmpty()
                        && queues.stream().allMatch(queue -> queue.path(count).isNumber()))
                .map(count -> count + "="
                        + queues.stream()
                                .mapToLong(queue -> queue.path(count).asLong())
                                .sum() + ";;;0")
                .collect(joining(" "));
        return STATES.get(status) + " - " + Escapes.line(text).replace('|', '¦') + (data.isEmpty() ? "" : " | " + data);
    }

    List<String> prometheus() {
        List<String> lines = new ArrayList<>();
        gauge(
                lines,
                "mqsh_up",
                "Whether the broker answered.",
                Map.of(
                        "",
                        checks.stream().anyMatch(Check::isCutOff) || made().allMatch(check -> check.obstacle() != null)
                                ? 0
                                : 1));
        gauge(
                lines,
                "mqsh_healthy",
                "Whether every check was made, and none failed.",
                Map.of("", nagiosStatus() < 2 ? 1 : 0));
        Map<String, Number> statuses = new LinkedHashMap<>();
        made().forEach(check -> statuses.put("{" + label("check", check.step().toString()) + "}", statusOf(check)));
        gauge(lines, "mqsh_check_status", "0 ok, 1 warning, 2 failed, 3 unknown.", statuses);
        for (String count : COUNTS) {
            Map<String, Number> samples = new LinkedHashMap<>();
            for (JsonNode queue : queues) {
                if (queue.path(count).isNumber()) {
                    String vhost = queue.has("vhost")
                            ? label("vhost", queue.path("vhost").asText()) + ","
                            : "";
                    samples.put(
                            "{" + vhost + label("queue", queue.path("name").asText()) + "}",
                            queue.path(count).asLong());
                }
            }
            gauge(lines, "mqsh_queue_" + count, "A queue's " + count.replaceFirst("(.*)_(.*)", "$2 $1") + ".", samples);
        }
        return lines;
    }

    private Stream<Check> made() {
        return checks.stream().filter(check -> check.verdict() != Check.Verdict.SKIPPED);
    }

    private static void gauge(List<String> lines, String name, String help, Map<String, ? extends Number> samples) {
        if (!samples.isEmpty()) {
            lines.add("# HELP " + name + " " + help);
            lines.add("# TYPE " + name + " gauge");
            samples.forEach((labels, value) -> lines.add(name + labels + " " + value));
        }
    }

    /** The format has no escape for other control characters, so they are spelled out first. */
    private static String label(String name, String value) {
        String printable = Stream.of(value.split("\n", -1)).map(Escapes::line).collect(joining("\n"));
        return name + "=\""
                + printable.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"";
    }
}
