package mqsh.cli.command.topology;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Result;
import mqsh.cli.support.Suggestions;
import mqsh.model.Definitions;
import mqsh.model.definitions.DefinitionsWriter;
import mqsh.model.definitions.Section;
import mqsh.topology.SecretRemoval;
import mqsh.topology.diff.Diff;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Save the broker's exchanges, queues, bindings and policies. The order is stable, and"
                + " passwords are left out.",
        footer = {
            "mqsh topology export > definitions.json",
            "mqsh topology export topology.yaml --vhost shop",
            "mqsh topology export backup.json --users --secrets"
        })
final class ExportTopology implements Action.Reads {
    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The file to write. Default: standard output.")
    private String file = "-";

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "json or yaml. Default: by the file's name, else json.")
    private @Nullable String format;

    @Option(names = "--users", description = "Include users and permissions.")
    private boolean users;

    @Option(names = "--secrets", description = "Include password hashes, and the passwords of shovels and upstreams.")
    private boolean secrets;

    @Override
    public void run(Invocation invocation) {
        boolean yaml = wantsYaml();
        Definitions definitions = fetch(invocation);
        String text = yaml ? DefinitionsWriter.toYaml(definitions) : DefinitionsWriter.toJson(definitions);
        if (file.equals("-")) {
            invocation.out().text(text.substring(0, text.length() - 1));
            return;
        }
        Path path = invocation.environment().resolve(Path.of(file));
        try {
            if (secrets) {
                makePrivate(path);
            }
            Files.writeString(path, text);
        } catch (IOException e) {
            throw new UsageException("cannot write " + file + ": " + Causes.reason(e), e);
        }
        invocation
                .out()
                .result(Result.of("Wrote the definitions of "
                                + invocation.broker().name() + " to " + file + ".")
                        .with("file", file));
    }

    private boolean wantsYaml() {
        String chosen =
                format == null ? (file.matches("(?i).*\\.ya?ml") ? "yaml" : "json") : format.toLowerCase(Locale.ROOT);
        if (!chosen.equals("json") && !chosen.equals("yaml")) {
            throw new UsageException("'" + format + "' is not a format. Choose json or yaml");
        }
        return chosen.equals("yaml");
    }

    private Definitions fetch(Invocation invocation) {
        ManagementApi api = invocation.management();
        Definitions definitions = Diff.lasting(new LiveDefinitions(api).exported(List.of(api.vhost()), users));
        if (new LiveDefinitions(api).hidesParameters()) {
            invocation
                    .notices()
                    .warn("any shovels and federation upstreams are left out: reading them needs the tag policymaker");
        }
        String chosen = LiveDefinitions.chosenVhost(invocation);
        if (chosen != null) {
            if (!definitions.vhostNames().contains(chosen)) {
                throw Suggestions.missing(
                        "virtual host", chosen, "on " + invocation.broker().name(), definitions.vhostNames());
            }
            definitions = definitions
                    .onlyVhosts(Set.of(chosen))
                    .filter((section, item) -> !section.equals(Section.GLOBAL_PARAMETERS));
        }
        definitions = users ? definitions : FileAgainstBroker.withoutUsers(definitions);
        return secrets ? definitions : SecretRemoval.without(definitions);
    }

    private static void makePrivate(Path path) throws IOException {
        if (Files.notExists(path)) {
            Files.createFile(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } else if (Files.isRegularFile(path)) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
        }
    }
}
