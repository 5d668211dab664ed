package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.entity.ArgumentOptions;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.format.TypedText;
import mqsh.cli.output.Column;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import mqsh.model.policy.Policy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "policy",
        description = "Manage policies, which configure queues and exchanges by name.",
        subcommands = {
            PolicyCommand.ListAll.class,
            PolicyCommand.Show.class,
            PolicyCommand.Put.class,
            PatchPolicy.class,
            PolicyCommand.Delete.class
        },
        footer = {"mqsh policy set retries '^orders' dead-letter-exchange=dead", "mqsh policy list"})
public final class PolicyCommand {
    static final class Kind {
        @Option(names = "--operator", description = "Work on operator policies, which cap what other policies allow.")
        private boolean operator;

        String collection() {
            return operator ? "operator-policies" : "policies";
        }

        String riskOfReplacing(Invocation invocation, String name, @Nullable Policy replacement) {
            return new PolicyRisk(invocation, invocation.management().vhost()).ofReplacing(name, operator, replacement);
        }

        void put(Invocation invocation, Policy policy, boolean force) {
            ApiResource named = named(invocation, policy.name());
            String atRisk = force ? "" : riskOfReplacing(invocation, policy.name(), policy);
            if (!atRisk.isEmpty()) {
                invocation.confirm(named + " " + atRisk, "Set");
            }
            named.api().put(named.address(), Json.tree(policy.toTable()));
            invocation.out().result(named.result("Set"));
        }

        ApiResource named(Invocation invocation, String name) {
            ManagementApi api = invocation.management();
            return new ApiResource(api, operator ? "operator policy" : "policy", path(collection(), api.vhost()), name);
        }
    }

    @Command(
            name = "list",
            description = "List the policies.",
            footer = {"mqsh policy list", "mqsh policy list --operator"})
    static final class ListAll implements Action.Reads {
        @Mixin
        private Kind kind = new Kind();

        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            listing.print(
                    invocation,
                    listing.fetch(invocation, kind.collection(), vhost -> kind.collection() + "/" + vhost),
                    Column.of("NAME", "name"),
                    Column.of("VHOST", "vhost"),
                    Column.of("PATTERN", "pattern"),
                    Column.of("APPLY TO", "apply-to"),
                    Column.of("PRIORITY", "priority"),
                    Column.of("DEFINITION", "definition"));
        }
    }

    @Command(name = "show", description = "Show a policy.", footer = "mqsh policy show retries")
    static final class Show implements Action.Reads {
        @Parameters(paramLabel = "POLICY", description = "The policy's name.")
        private String name = "";

        @Mixin
        private Kind kind = new Kind();

        @Override
        public void run(Invocation invocation) {
            invocation
                    .out()
                    .details(
                            kind.named(invocation, name).get(),
                            "name",
                            "vhost",
                            "pattern",
                            "apply-to",
                            "priority",
                            "definition");
        }
    }

    @Command(
            name = "set",
            description =
                    "Create or replace a policy. It asks first if the policy could drop messages that are waiting now.",
            footer = {
                "mqsh policy set retries '^orders' dead-letter-exchange=dead message-ttl=30s --apply-to queues",
                "mqsh policy set caps . '{\"max-length\": 100000}' --operator"
            })
    static final class Put implements Action.Writes {
        @Parameters(index = "0", paramLabel = "POLICY", description = "The policy's name.")
        private String name = "";

        @Parameters(
                index = "1",
                paramLabel = "PATTERN",
                description = "A regular expression. The policy applies to the names that contain a match.")
        private String pattern = "";

        @Parameters(
                index = "2..*",
                arity = "1..*",
                paramLabel = "KEY=VALUE",
                description = "A setting, such as message-ttl=30s, or all of them as one JSON object.")
        private List<String> settings = new ArrayList<>();

        @Option(
                names = "--apply-to",
                paramLabel = "KIND",
                description =
                        "all (the default; for --operator, queues), queues, exchanges, classic_queues, quorum_queues or streams.")
        private @Nullable String applyTo;

        @Option(
                names = "--priority",
                paramLabel = "N",
                description = "If several policies match, the one with the highest priority applies.")
        private int priority;

        @Option(names = "--force", description = "Do not ask for confirmation.")
        private boolean force;

        @Mixin
        private Kind kind = new Kind();

        @Override
        public void run(Invocation invocation) {
            Policy policy = new Policy(
                    name,
                    pattern,
                    Objects.requireNonNullElse(applyTo, kind.operator ? "queues" : "all"),
                    priority,
                    definition(settings));
            kind.put(invocation, policy, force);
        }

        static FieldTable definition(List<String> settings) {
            if (settings.size() == 1
                    && settings.get(0).strip().startsWith("{")
                    && TypedText.value("json", settings.get(0)) instanceof FieldTable table) {
                return table;
            }
            return TypedText.table("a policy", settings, (key, text) -> ArgumentOptions.typed("x-" + key, text));
        }
    }

    @Command(
            name = "delete",
            description = "Delete a policy. It asks first if the policy that then applies could drop waiting messages.",
            footer = "mqsh policy delete retries")
    static final class Delete implements Action.Writes {
        @Parameters(paramLabel = "POLICY", description = "The policy's name.")
        private String name = "";

        @Mixin
        private Kind kind = new Kind();

        @Mixin
        private DeleteOptions deletion = new DeleteOptions();

        @Override
        public void run(Invocation invocation) {
            deletion.run(invocation, kind.named(invocation, name), () -> kind.riskOfReplacing(invocation, name, null));
        }
    }
}
