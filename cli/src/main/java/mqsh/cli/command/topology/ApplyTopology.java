package mqsh.cli.command.topology;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.CheckFailedException;
import mqsh.cli.output.Output;
import mqsh.cli.support.Words;
import mqsh.model.Definitions;
import mqsh.model.definitions.Section;
import mqsh.topology.TopologyPhrases;
import mqsh.topology.diff.Change;
import mqsh.topology.diff.Diff;
import mqsh.topology.diff.RoutingImpact;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description = "Create and update exchanges, queues, bindings and policies from a file. It checks the whole"
                + " file before it changes anything, and deletes only with --prune.",
        footer = {
            "mqsh topology apply definitions.json --dry-run",
            "mqsh topology apply topology.yaml --vhost staging --prune"
        })
final class ApplyTopology implements Action {
    @Parameters(paramLabel = "FILE", description = DefinitionsFile.HELP)
    private String file = "";

    @Option(names = "--dry-run", description = "Check and show what would change, and change nothing.")
    private boolean dryRun;

    @Option(names = "--prune", description = "Also delete what is not in the file, in the file's virtual hosts.")
    private boolean prune;

    @Option(names = "--users", description = "Apply users and permissions too.")
    private boolean users;

    @Option(names = "--force", description = "Do not ask, even if messages could be lost.")
    private boolean force;

    @Option(names = "--no-lint", description = "Skip mqsh's own checks, for a plugin's settings that it does not know.")
    private boolean noLint;

    @Override
    public boolean writes() {
        return !dryRun;
    }

    @Override
    public void run(Invocation invocation) {
        FileAgainstBroker comparison = FileAgainstBroker.withBroker(file, users, invocation);
        Definitions current = comparison.current();
        List<Change<?>> all = comparison.changes(current);
        List<Change<?>> changes = due(all);
        Preflight preflight = new Preflight(comparison, invocation);
        if (!noLint) {
            preflight.requireValid(current, prune);
        }
        preflight.requirePossible(changes);
        preflight.requireRoom(current, changes);
        if (!noLint && !changes.isEmpty() && comparison.server().embedded()) {
            preflight.rehearse(current);
        }
        Definitions after = prune ? comparison.wanted() : Diff.overlay(current, comparison.wanted());
        ChangeReport report = new ChangeReport(
                changes,
                changes.isEmpty() ? RoutingImpact.NONE : RoutingImpact.between(current, after),
                comparison.wanted().vhostNames().size() > 1);
        Output out = invocation.out();
        if (!out.isJson()) {
            report.print(out);
            out.flush();
        }
        preflight.warnOfMissingPasswords(changes);
        DeletionGuard guard = new DeletionGuard(invocation, force);
        List<String> risks = guard.assess(changes, List.of(current, Diff.overlay(current, comparison.wanted()), after));
        if (!risks.isEmpty() && dryRun) {
            invocation.notices().warn(TopologyPhrases.some(risks, 20) + ". Applying will ask, or need --force");
        } else if (!risks.isEmpty()) {
            invocation.confirm(TopologyPhrases.some(risks, 20), prune ? "Prune" : "Apply");
        }
        if (!dryRun && !changes.isEmpty()) {
            apply(comparison, changes, guard, invocation);
        }
        if (out.isJson()) {
            out.json(report.json().put("applied", !dryRun));
        }
        summarise(comparison, changes.size(), all.size() - changes.size(), invocation);
    }

    private List<Change<?>> due(List<Change<?>> changes) {
        return changes.stream()
                .filter(change -> prune || change.kind() != Change.Kind.REMOVE)
                .toList();
    }

    private void apply(
            FileAgainstBroker comparison, List<Change<?>> changes, DeletionGuard guard, Invocation invocation) {
        List<Change<?>> ownLogin = new ArrayList<>();
        List<Change<?>> others = new ArrayList<>();
        for (Change<?> change : changes) {
            boolean locksOut = comparison.touchesOwnLogin(change)
                    && (change.kind() == Change.Kind.CHANGE || change.section().equals(Section.USERS));
            (locksOut ? ownLogin : others).add(change);
        }
        ChangeApplier applier = new ChangeApplier(comparison.api(), guard, invocation);
        applier.apply(others);
        List<String> drift = due(comparison.changes(comparison.current())).stream()
                .filter(change -> ownLogin.isEmpty() || !comparison.touchesOwnLogin(change))
                // Amazon MQ adds mirroring back to a policy that was just set without it.
                .filter(change -> !AmazonMq.isOnlyMirroring(change))
                .map(Change::subject)
                .toList();
        if (!drift.isEmpty()) {
            throw new CheckFailedException(
                    invocation.broker().name() + " took the changes, but still differs from the file in "
                            + TopologyPhrases.some(drift, 3) + ". To see how: mqsh topology diff "
                            + Words.shellWord(file));
        }
        // The login in use is changed last, and its password after its permissions, because it may stop working.
        for (Change<?> change : ChangeApplier.reversed(ownLogin)) {
            applier.apply(List.of(change));
            invocation.notices().warn("changed " + change.subject() + ", which is the login in use");
        }
    }

    private void summarise(FileAgainstBroker comparison, int changes, int kept, Invocation invocation) {
        String broker = invocation.broker().name();
        invocation
                .notices()
                .info(
                        changes == 0
                                ? "Nothing to change on " + broker + "."
                                : (dryRun ? "Would make " : "Made ") + Words.count(changes, "change") + " on " + broker
                                        + ".");
        if (kept > 0) {
            invocation
                    .notices()
                    .info("Kept " + Words.count(kept, "thing")
                            + " that the file does not have. Deleting needs --prune.");
        }
        if (!comparison.wanted().items(Section.GLOBAL_PARAMETERS).isEmpty()) {
            invocation.notices().info("Left the global parameters alone: they describe the cluster, not a topology.");
        }
    }
}
