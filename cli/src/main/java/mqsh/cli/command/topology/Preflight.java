package mqsh.cli.command.topology;

import java.util.List;
import mqsh.cli.command.Invocation;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import mqsh.model.Definitions;
import mqsh.model.ExchangeDefinition;
import mqsh.model.Section;
import mqsh.topology.Phrases;
import mqsh.topology.diff.Change;
import mqsh.topology.diff.Diff;
import mqsh.topology.lint.Finding;
import mqsh.topology.lint.Lint;
import mqsh.topology.lint.Rule;

/** What {@code apply} checks before it changes anything. */
record Preflight(Comparison comparison, Invocation invocation) {
    /** The file may refer to what only the broker has, unless that is about to be pruned. */
    void requireValid(Definitions current, boolean prune) {
        Definitions staying = current.filter((section, item) ->
                !prune || section.equals(Section.VHOSTS) || (section.equals(Section.USERS) && !comparison.allUsers()));
        List<Finding> errors = Lint.check(Diff.overlay(staying, comparison.wanted()), Suggestions::closest).stream()
                .filter(finding ->
                        finding.position().isKnown() && finding.rule().isError())
                .toList();
        List<Finding> refused = errors.stream()
                .filter(finding -> finding.rule().level() == Rule.Level.REFUSED)
                .toList();
        String name = comparison.file().name();
        if (!refused.isEmpty()) {
            new FindingReport(comparison.file(), invocation.out()).print(refused);
            Finding first = refused.get(0);
            throw Failure.refused(name + " has " + Words.count(refused.size(), "fault")
                    + " that a broker would refuse or drop, the first on line "
                    + first.position().line() + " (" + first.subject() + ": " + first.problem()
                    + "). Nothing was changed");
        }
        if (!errors.isEmpty()) {
            invocation
                    .notices()
                    .warn(name + " has " + Words.count(errors.size(), "error")
                            + " that a broker accepts, and that can lose messages. See mqsh topology lint");
        }
    }

    void requirePossible(List<Change<?>> changes) {
        List<String> drift = changes.stream()
                .filter(change -> change.kind() == Change.Kind.CHANGE)
                .filter(change -> change.section().equals(Section.QUEUES)
                        || change.section().equals(Section.EXCHANGES))
                .map(change -> change.subject() + " (" + String.join(", ", change.differences()) + ")")
                .toList();
        if (!drift.isEmpty()) {
            throw Failure.refused(
                    invocation.broker().name() + " differs from the file in " + Phrases.some(drift, 5)
                            + ", and a queue or exchange cannot be altered. Delete it first, or make the file match. Nothing was changed");
        }
        List<String> offered = null;
        for (Change<?> change : changes) {
            if (change.kind() == Change.Kind.ADD
                    && change.item().value() instanceof ExchangeDefinition exchange
                    && exchange.type().startsWith("x-")) {
                offered = offered != null
                        ? offered
                        : Json.texts(
                                comparison
                                        .api()
                                        .get("overview")
                                        .path("exchange_types")
                                        .valueStream()
                                        .toList(),
                                "name");
                if (!offered.isEmpty() && !offered.contains(exchange.type())) {
                    throw Failure.refused(change.subject() + " has the type " + exchange.type() + ", which "
                            + invocation.broker().name() + " lacks. Enable its plugin. Nothing was changed");
                }
            }
        }
    }
}
