package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.RabbitMqHealth;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Result;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import mqsh.topology.TopologyPhrases;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "feature",
        description = "List and enable RabbitMQ's feature flags, and list its deprecated features.",
        subcommands = {FeatureCommand.ListAll.class, FeatureCommand.Enable.class},
        footer = {"mqsh feature list", "mqsh feature list --deprecated --where .in_use", "mqsh feature enable --all"})
public final class FeatureCommand {
    @Command(
            name = "list",
            description = "List the feature flags.",
            footer = {"mqsh feature list", "mqsh feature list --deprecated"})
    static final class ListAll implements Action.Reads {
        @Option(
                names = "--deprecated",
                description = "List the deprecated features instead, and whether each is in use.")
        private boolean deprecated;

        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            ManagementApi api = invocation.management();
            if (!deprecated) {
                listing.print(
                        invocation,
                        new RabbitMqHealth(api).featureFlags(),
                        Column.of("NAME", "name"),
                        Column.of("STATE", "state"),
                        Column.of("STABILITY", "stability"));
                return;
            }
            List<String> used = api.find("deprecated-features/used")
                    .orElseThrow(
                            () -> new UnsupportedException(
                                    api.identity()
                                            + " does not list deprecated features. To see what an upgrade refuses: mqsh topology lint --rabbitmq-version 4.3"))
                    .findValuesAsText("name");
            List<ObjectNode> rows = api.get("deprecated-features")
                    .valueStream()
                    .map(row -> ((ObjectNode) row)
                            .put("in_use", used.contains(row.path("name").asText())))
                    .toList();
            listing.print(
                    invocation,
                    rows,
                    Column.of("NAME", "name"),
                    Column.of("PHASE", "deprecation_phase"),
                    Column.of("IN USE", "in_use"));
        }
    }

    @Command(
            name = "enable",
            description = "Enable feature flags. It asks first, since none can be disabled again.",
            footer = "mqsh feature enable --all --force")
    static final class Enable implements Action.Writes {
        @Parameters(paramLabel = "FLAG", arity = "0..*", description = "A flag's name.")
        private List<String> names = new ArrayList<>();

        @Option(names = "--all", description = "Enable every flag that is not experimental.")
        private boolean all;

        @Option(names = "--force", description = "Do not ask for confirmation.")
        private boolean force;

        @Override
        public void run(Invocation invocation) {
            if (names.isEmpty() != all) {
                throw new UsageException("name the flags, or give --all");
            }
            ManagementApi api = invocation.management();
            List<JsonNode> flags = new RabbitMqHealth(api).featureFlags();
            List<String> known = Json.texts(flags, "name");
            for (String name : names) {
                if (!known.contains(name)) {
                    throw Suggestions.missing("feature flag", name, "in " + api.name(), known);
                }
            }
            List<String> due = all
                    ? RabbitMqHealth.lacking(flags)
                    : Json.texts(
                            flags.stream()
                                    .filter(flag -> names.contains(
                                                    flag.path("name").asText())
                                            && !flag.path("state").asText().equals("enabled"))
                                    .toList(),
                            "name");
            if (!force && !due.isEmpty()) {
                invocation.confirm(
                        TopologyPhrases.quoted(due, 20)
                                + " can never be disabled, and a node without them cannot join the cluster",
                        "Enable");
            }
            due.forEach(name -> api.put(path("feature-flags", name, "enable"), Json.object()));
            invocation
                    .out()
                    .result(Result.of(
                                    due.isEmpty()
                                            ? "They are enabled already."
                                            : "Enabled " + TopologyPhrases.quoted(due, 20) + ".")
                            .with("enabled", due));
        }
    }
}
