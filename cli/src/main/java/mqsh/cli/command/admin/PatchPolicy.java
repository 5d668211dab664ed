package mqsh.cli.command.admin;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import mqsh.model.FieldTable;
import mqsh.model.policy.Policy;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "patch",
        description =
                "Change or remove some settings of a policy, and keep the rest. It asks first if that could drop waiting messages.",
        footer = {"mqsh policy patch retries message-ttl=1h", "mqsh policy patch retries --remove ha-mode,ha-params"})
final class PatchPolicy implements Action.Writes {
    @Parameters(index = "0", paramLabel = "POLICY", description = "The policy's name.")
    private String name = "";

    @Parameters(index = "1..*", paramLabel = "KEY=VALUE", description = "A setting, or several as one JSON object.")
    private List<String> settings = new ArrayList<>();

    @Option(names = "--remove", paramLabel = "KEY", split = ",", description = "Remove this setting.")
    private List<String> removed = new ArrayList<>();

    @Option(names = "--force", description = "Do not ask for confirmation.")
    private boolean force;

    @Mixin
    private PolicyCommand.Kind kind = new PolicyCommand.Kind();

    @Override
    public void run(Invocation invocation) {
        if (settings.isEmpty() && removed.isEmpty()) {
            throw new UsageException("give a KEY=VALUE, or --remove KEY");
        }
        FieldTable changes = PolicyCommand.Put.definition(settings);
        ApiResource named = kind.named(invocation, name);
        Policy current = Policy.fromTable(Json.table(named.get()));
        FieldTable definition = current.definition();
        for (String key : removed) {
            if (current.definition().get(key) == null) {
                throw Suggestions.missing(
                        "setting",
                        key,
                        "in " + named,
                        current.definition().entries().keySet());
            }
            definition = definition.with(key, null);
        }
        definition = definition.toBuilder().putAll(changes).build();
        if (definition.isEmpty()) {
            throw new RefusedException(named + " would have no setting left. To delete it: mqsh policy delete");
        }
        kind.put(
                invocation,
                new Policy(name, current.pattern(), current.applyTo(), current.priority(), definition),
                force);
    }
}
