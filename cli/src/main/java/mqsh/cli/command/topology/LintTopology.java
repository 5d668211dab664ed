package mqsh.cli.command.topology;

import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.CheckFailedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Output;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import mqsh.model.version.RabbitMqVersion;
import mqsh.topology.lint.Finding;
import mqsh.topology.lint.Lint;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "lint",
        description = "Check a definitions file or the broker for mistakes. It finds what a broker would refuse and"
                + " what would lose messages, and exits 1 for an error.",
        footer = {
            "mqsh topology lint definitions.json",
            "mqsh topology lint --errors-only",
            "mqsh topology lint topology.yaml -o json"
        })
final class LintTopology implements Action.Reads {
    @Parameters(arity = "0..1", paramLabel = "FILE", description = DefinitionsFile.HELP + " Default: the broker.")
    private @Nullable String file;

    @Option(names = "--errors-only", description = "Show only errors, and no advice.")
    private boolean errorsOnly;

    @Option(
            names = "--rabbitmq-version",
            paramLabel = "VERSION",
            description = "Apply the rules of this version, such as 3.13. Default: the broker's version, or the one"
                    + " that FILE names, or 4.3.")
    private @Nullable String version;

    @Override
    public void run(Invocation invocation) {
        DefinitionsFile source = file != null
                ? DefinitionsFile.read(file, invocation)
                : new DefinitionsFile(
                        invocation.broker().name(), new LiveDefinitions(invocation.management()).listed());
        List<Finding> findings = Lint.check(source.definitions(), version(source, invocation), Suggestions::closest);
        List<Finding> errors = findings.stream().filter(Finding::isError).toList();
        Output out = invocation.out();
        new FindingReport(source, out).print(errorsOnly ? errors : findings);
        out.flush();
        String summary = source.name() + " has " + Words.count(errors.size(), "error") + " and "
                + Words.count(findings.size() - errors.size(), "piece") + " of advice";
        if (!errors.isEmpty()) {
            throw new CheckFailedException(summary);
        }
        invocation.notices().info(findings.isEmpty() ? "Found nothing wrong in " + source.name() + "." : summary + ".");
    }

    private RabbitMqVersion version(DefinitionsFile source, Invocation invocation) {
        if (version == null) {
            return file != null
                    ? source.definitions().version()
                    : invocation.management().identity().refusingAs();
        }
        RabbitMqVersion given = RabbitMqVersion.parse(version);
        if (!given.isKnown()) {
            throw new UsageException("--rabbitmq-version takes a version such as 3.13 or 4.3, not '" + version + "'");
        }
        return given;
    }
}
