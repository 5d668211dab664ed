package mqsh.cli.command.topology;

import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.CheckFailedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Output;
import mqsh.cli.support.Words;
import mqsh.model.Definitions;
import mqsh.topology.diff.Change;
import mqsh.topology.diff.Diff;
import mqsh.topology.diff.RoutingImpact;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Compare the broker with a file, or two files, and show the effect on routing. It exits 1 if"
                + " they differ.",
        footer = {
            "mqsh topology diff definitions.json",
            "git show HEAD:topology.yaml | mqsh topology diff - topology.yaml"
        })
final class DiffTopology implements Action.Reads {
    @Parameters(index = "0", paramLabel = "FILE", description = DefinitionsFile.HELP)
    private String file = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "NEW",
            description = "Compare FILE with this newer file, and not with the broker.")
    private @Nullable String newer;

    @Option(names = "--users", description = "Compare users and permissions too.")
    private boolean users;

    @Override
    public void run(Invocation invocation) {
        if (newer == null) {
            FileAgainstBroker comparison = FileAgainstBroker.withBroker(file, users, invocation);
            Definitions current = comparison.current();
            report(
                    new DefinitionsFile(invocation.broker().name(), current),
                    comparison.file(),
                    comparison.changes(current),
                    invocation);
            return;
        }
        if (file.equals("-") && newer.equals("-")) {
            throw new UsageException("only one of the two files can be standard input");
        }
        DefinitionsFile first = DefinitionsFile.parse(file, invocation);
        DefinitionsFile second = DefinitionsFile.parse(newer, invocation);
        DefinitionsFile before = first.in(vhostFor(first, second, invocation), invocation);
        DefinitionsFile after = second.in(vhostFor(second, first, invocation), invocation);
        report(before, after, Diff.between(counted(before), counted(after)), invocation);
    }

    /** A file that names no virtual host is compared as if it were in the other file's. */
    private static @Nullable String vhostFor(DefinitionsFile file, DefinitionsFile other, Invocation invocation) {
        SortedSet<String> named = other.definitions().vhostNames();
        boolean borrows = invocation.options().vhost() == null
                && named.size() == 1
                && file.definitions().vhostNames().isEmpty();
        return borrows ? named.first() : invocation.options().vhost();
    }

    private Definitions counted(DefinitionsFile source) {
        return users ? source.definitions() : FileAgainstBroker.withoutUsers(source.definitions());
    }

    private static void report(
            DefinitionsFile before, DefinitionsFile after, List<Change<?>> changes, Invocation invocation) {
        Set<String> vhosts = new TreeSet<>(before.definitions().vhostNames());
        vhosts.addAll(after.definitions().vhostNames());
        ChangeReport report = new ChangeReport(
                changes,
                changes.isEmpty()
                        ? RoutingImpact.NONE
                        : RoutingImpact.between(before.definitions(), after.definitions()),
                vhosts.size() > 1);
        Output out = invocation.out();
        if (out.isJson()) {
            out.json(report.json());
        } else {
            report.print(out);
        }
        if (!changes.isEmpty()) {
            throw new CheckFailedException(
                    Words.count(changes.size(), "difference") + " from " + before.name() + " to " + after.name());
        }
        invocation.notices().info("No differences between " + before.name() + " and " + after.name() + ".");
    }
}
