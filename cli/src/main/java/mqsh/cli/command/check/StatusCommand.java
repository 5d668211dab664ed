package mqsh.cli.command.check;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.admin.Health;
import mqsh.cli.driver.management.RabbitMqHealth;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.output.NodeColumns;
import mqsh.cli.output.Output;
import mqsh.cli.support.Json;
import picocli.CommandLine.Command;

@Command(
        name = "status",
        description = "Show a broker's version, nodes, alarms and totals.",
        footer = {"mqsh status", "mqsh status --context prod -o json"})
public final class StatusCommand implements Action.Reads {
    @Override
    public void run(Invocation invocation) {
        Broker broker = invocation.broker();
        Health health = RabbitMqHealth.orOwn(broker)
                .orElseThrow(
                        () -> broker.cannot("tell its status. Use its own protocol or console, or try: mqsh doctor"));
        Health.Overview overview = health.overview();
        ObjectNode status = Json.object()
                .put("product", overview.product())
                .put("version", overview.version())
                .put("cluster_name", overview.name());
        ObjectNode unknown = Json.object();
        BiConsumer<String, Supplier<Stream<JsonNode>>> add = (part, rows) -> {
            try {
                status.putArray(part).addAll(rows.get().toList());
            } catch (RefusedException | NotFoundException failure) {
                status.putNull(part);
                unknown.put(part, failure.getMessage());
            }
        };
        add.accept("nodes", () -> health.nodes().stream());
        add.accept(
                "alarms",
                () -> HealthChecks.alarmsOf(broker, health).orElseThrow().stream()
                        .map(TextNode::valueOf));
        if (health instanceof RabbitMqHealth rabbit) {
            add.accept("partitions", () -> rabbit.partitions().stream().map(TextNode::valueOf));
            add.accept(
                    "feature_flags",
                    () -> rabbit.featureFlags().stream()
                            .map(flag -> flag.<ObjectNode>deepCopy().retain("name", "state", "stability")));
        }
        status.set("totals", overview.totals());
        status.put("totals_complete", overview.whole()).set("unknown", unknown);
        if (invocation.out().isJson()) {
            invocation.out().json(status);
        } else {
            print(status, invocation.out());
        }
    }

    private static void print(JsonNode status, Output out) {
        ObjectNode lines = Json.object()
                .put(
                        "version",
                        status.path("product").asText() + " "
                                + status.path("version").asText())
                .put("name", status.path("cluster_name").asText());
        for (String part : List.of("nodes", "alarms", "partitions", "feature_flags")) {
            if (status.has(part)) {
                JsonNode why = status.path("unknown").path(part);
                lines.put(
                        part.replace('_', ' '),
                        why.isTextual()
                                ? "unknown: " + why.asText()
                                : summary(part, status.path(part).valueStream().toList()));
            }
        }
        String share = status.path("totals_complete").asBoolean() ? "" : " (that this login may see)";
        status.path("totals").forEachEntry((name, total) -> lines.put(name.replace("messages_", "  "), total + share));
        out.allDetails(lines);
        if (status.path("nodes").isArray()) {
            out.line("");
            out.listing(status.path("nodes").valueStream().toList(), NodeColumns.all());
        }
    }

    private static String summary(String part, List<JsonNode> rows) {
        return switch (part) {
            case "nodes" ->
                rows.stream().filter(node -> node.path("running").asBoolean()).count() + " of " + rows.size()
                        + " running";
            case "feature_flags" -> {
                List<String> lacking = RabbitMqHealth.lacking(rows);
                yield lacking.isEmpty() ? "every stable one is enabled" : "not enabled: " + String.join(", ", lacking);
            }
            default ->
                rows.isEmpty() ? "none" : rows.stream().map(JsonNode::asText).collect(joining("; "));
        };
    }
}
