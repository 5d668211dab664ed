package mqsh.cli.command.topology;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.admin.PolicyRisk;
import mqsh.cli.command.entity.DelayedMessageRisk;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.management.Forwarders;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Deadline;
import mqsh.model.Definitions;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.Parameter;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.routing.ExchangeType;
import mqsh.topology.Topology;
import mqsh.topology.diff.Change;
import mqsh.topology.forward.FederatedEntities;
import mqsh.topology.forward.ForwardingFaults;

/** Keeps {@code apply} from deleting messages that nobody agreed to lose. */
final class DeletionGuard {
    private final Invocation invocation;
    private final boolean force;
    private final Set<Change<?>> agreed = new HashSet<>();
    private final Map<String, QueueAdmin> admins = new HashMap<>();

    DeletionGuard(Invocation invocation, boolean force) {
        this.invocation = invocation;
        this.force = force;
    }

    /**
     * Lists what the changes could lose, for the user to confirm before anything is changed. The listed deletions then
     * count as confirmed.
     *
     * @param stages the broker now, with the additions, and in the end
     */
    List<String> assess(List<Change<?>> changes, List<Definitions> stages) {
        List<Change<?>> removals = changes.stream()
                .filter(change -> change.kind() == Change.Kind.REMOVE)
                .toList();
        if (force) {
            agreed.addAll(removals);
            return List.of();
        }
        // One deadline serves all queues, because their lagging counts catch up during the same few seconds.
        Deadline settled = Deadline.after(QueueAdmin.Certainty.LAG);
        List<String> risks = new ArrayList<>();
        for (Change<?> removal : removals) {
            String risk = removal.item().value() instanceof ExchangeDefinition exchange
                            && exchange.type().equals(ExchangeType.DELAYED)
                    ? "may hold delayed messages"
                    : riskToQueue(removal, settled);
            if (!risk.isEmpty()) {
                risks.add(removal.subject() + " " + risk);
                agreed.add(removal);
            }
        }
        risks.addAll(risksOfUnbinding(removals, stages.get(stages.size() - 1)));
        risks.addAll(risksOfPolicies(changes, stages));
        changes.stream()
                .filter(change -> change.kind() != Change.Kind.ADD
                        && keepsOwnQueue(requireNonNullElse(change.replaced(), change.item()), stages.get(0)))
                .forEach(change -> risks.add(change.subject() + " " + Forwarders.OWN_QUEUE));
        return risks;
    }

    /** A binding that the file adds keeps its exchange alive, because additions come first. */
    private List<String> risksOfUnbinding(List<Change<?>> removals, Definitions after) {
        Set<List<String>> stillBound = after.items(Section.BINDINGS).stream()
                .map(item -> List.of(item.vhost(), item.value().source()))
                .collect(Collectors.toSet());
        return removals.stream()
                .filter(removal -> removal.section().equals(Section.BINDINGS))
                .map(removal -> removal.item().vhost())
                .distinct()
                .map(vhost -> DelayedMessageRisk.ofRemoving(
                        invocation, vhost, binding -> !stillBound.contains(List.of(vhost, binding.source()))))
                .filter(risk -> !risk.isEmpty())
                .map(risk -> "removing bindings would also delete " + risk)
                .toList();
    }

    private static boolean keepsOwnQueue(Item<?> item, Definitions current) {
        return item.value() instanceof Parameter parameter
                && ForwardingFaults.keepsOwnQueue(
                        parameter,
                        () -> new FederatedEntities(
                                Topology.of(current, item.vhost()), current.items(Section.PARAMETERS)));
    }

    private List<String> risksOfPolicies(List<Change<?>> changes, List<Definitions> stages) {
        Set<String> vhosts = new TreeSet<>();
        changes.stream()
                .filter(change -> change.item().value() instanceof Policy)
                .forEach(change -> vhosts.add(change.item().vhost()));
        vhosts.retainAll(stages.get(0).vhostNames());
        if (vhosts.isEmpty()) {
            return List.of();
        }
        List<SortedMap<String, Topology>> topologies = stages.stream()
                .map(stage -> Topology.byVhost(stage.filter((section, item) -> item.value() instanceof Policy)))
                .toList();
        boolean federates = stages.get(0).items(Section.PARAMETERS).stream()
                .anyMatch(item -> item.value().isUpstream());
        List<String> risks = new ArrayList<>();
        for (String vhost : vhosts) {
            PolicyRisk risk = new PolicyRisk(invocation, vhost);
            List<Policies> policies = topologies.stream()
                    .map(stage ->
                            stage.getOrDefault(vhost, Topology.empty(vhost)).policies())
                    .toList();
            String unlinking = federates ? risk.unlinking(policies.get(0), policies.get(policies.size() - 1)) : "";
            if (!unlinking.isEmpty()) {
                risks.add("the new policies " + unlinking);
            }
            String held = risk.atStake(policies);
            if (!held.isEmpty()) {
                risks.add("the new policies could drop some of " + held);
            }
        }
        return risks;
    }

    /** Called just before a deletion, because a queue that was empty may have received messages meanwhile. */
    void check(Change<?> removal) {
        String risk = agreed.contains(removal) ? "" : riskToQueue(removal, Deadline.after(Duration.ZERO));
        if (!risk.isEmpty()) {
            throw new RefusedException("it " + risk + " by now");
        }
    }

    private String riskToQueue(Change<?> removal, Deadline settled) {
        if (!(removal.item().value() instanceof QueueDefinition queue)) {
            return "";
        }
        return admins.computeIfAbsent(
                        removal.item().vhost(), vhost -> broker(vhost).require(QueueAdmin.class, "count messages"))
                .settledDepth(queue.name(), settled, invocation.cancellation())
                .riskOfDeleting();
    }

    private Broker broker(String vhost) {
        Target chosen = invocation.target();
        return vhost.equals(invocation.management().vhost())
                ? invocation.broker()
                : invocation.broker(chosen.withVhost(vhost), true, invocation.driverOptions());
    }
}
