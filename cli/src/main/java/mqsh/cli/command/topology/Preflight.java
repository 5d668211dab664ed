package mqsh.cli.command.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import mqsh.broker.DefinitionsImport;
import mqsh.broker.service.BrokerLimits;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Parameter;
import mqsh.topology.SecretRemoval;
import mqsh.topology.TopologyPhrases;
import mqsh.topology.diff.Change;
import mqsh.topology.diff.Diff;
import mqsh.topology.forward.ForwardingFaults;
import mqsh.topology.lint.Finding;
import mqsh.topology.lint.Lint;
import mqsh.topology.lint.Rule;

/** What {@code apply} checks before it changes anything. */
record Preflight(FileAgainstBroker comparison, Invocation invocation) {
    /**
     * Lints the file together with the broker's definitions, because it may refer to things that only the broker has.
     */
    void requireValid(Definitions current, boolean prune) {
        List<Finding> errors =
                Lint.check(outcome(current, prune), comparison.server().refusingAs(), Suggestions::closest).stream()
                        .filter(finding -> finding.position().isKnown() && finding.isError())
                        .toList();
        List<Finding> refused = errors.stream()
                .filter(finding -> finding.level() == Rule.Level.REFUSED)
                .toList();
        String name = comparison.file().name();
        if (!refused.isEmpty()) {
            new FindingReport(comparison.file(), invocation.out()).print(refused);
            Finding first = refused.get(0);
            throw new RefusedException(name + " has " + Words.count(refused.size(), "fault")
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
            throw new RefusedException(
                    invocation.broker().name() + " differs from the file in " + TopologyPhrases.some(drift, 5)
                            + ", and a queue or exchange cannot be altered. Delete it first, or make the file match. Nothing was changed");
        }
        Prerequisites prerequisites =
                new Prerequisites(comparison.api(), invocation.broker().name());
        for (Change<?> change : changes) {
            prerequisites.requireTag(change);
            if (change.kind() != Change.Kind.REMOVE) {
                prerequisites.requirePlugins(change);
            }
        }
    }

    /** The broker accepts a shovel or upstream without its password, which then never connects. */
    void warnOfMissingPasswords(List<Change<?>> changes) {
        for (Change<?> change : changes) {
            Item<?> replaced = change.replaced();
            FieldValue old =
                    replaced != null && replaced.value() instanceof Parameter parameter ? parameter.value() : null;
            if (change.kind() != Change.Kind.REMOVE
                    && change.item().value() instanceof Parameter parameter
                    && ForwardingFaults.lacksPassword(SecretRemoval.restored(parameter.value(), old))) {
                invocation
                        .notices()
                        .warn(
                                change.subject()
                                        + " has a user without a password in a URI, and may not connect. An export keeps passwords only with --secrets");
            }
        }
    }

    /** Checks {@code max-queues} at the fullest moment: after the file's queues are added, and before any is pruned. */
    void requireRoom(Definitions current, List<Change<?>> changes) {
        Set<String> growing = changes.stream()
                .filter(change ->
                        change.kind() == Change.Kind.ADD && change.section().equals(Section.QUEUES))
                .map(change -> change.item().vhost())
                .collect(Collectors.toSet());
        Definitions fullest = outcome(current, false);
        Map<String, Long> queues = fullest.items(Section.QUEUES).stream()
                .collect(Collectors.groupingBy(Item::vhost, Collectors.counting()));
        for (Item<Parameter> item : fullest.items(Section.PARAMETERS)) {
            Long most = item.value().isLimits() && item.value().value() instanceof FieldTable limits
                    ? limits.integer("max-queues")
                    : null;
            long needed = queues.getOrDefault(item.vhost(), 0L);
            if (most != null && most >= 0 && needed > most && growing.contains(item.vhost())) {
                throw new RefusedException("virtual host '" + item.vhost() + "' would have "
                        + Words.count(needed, "queue") + ", and its max-queues is " + most + ". Nothing was changed");
            }
        }
    }

    /** Applies the file to a scratch copy of the embedded broker, to find the RabbitMQ features that it lacks. */
    void rehearse(Definitions current) {
        List<String> refusals = new ArrayList<>(refusalsOf(outcome(current, false)));
        if (!refusals.isEmpty()) {
            // Ignore what the broker already has, which an earlier release may have accepted.
            refusals.removeAll(Set.copyOf(refusalsOf(current)));
        }
        if (!refusals.isEmpty()) {
            throw new RefusedException(invocation.broker().name() + " would refuse " + TopologyPhrases.some(refusals, 3)
                    + ". Nothing was changed");
        }
    }

    private static List<String> refusalsOf(Definitions definitions) {
        return DefinitionsImport.refusalsOf(
                Diff.lasting(definitions).filter((section, item) -> !section.equals(Section.GLOBAL_PARAMETERS)),
                BrokerLimits.forThisHeap());
    }

    private Definitions outcome(Definitions current, boolean prune) {
        Definitions staying = current.filter((section, item) ->
                !prune || section.equals(Section.VHOSTS) || (section.equals(Section.USERS) && !comparison.allUsers()));
        return Diff.overlay(staying, comparison.wanted());
    }
}
