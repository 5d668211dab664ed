package mqsh.topology.lint;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.model.Definitions;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.model.policy.PolicyFit;
import mqsh.model.policy.PolicyRules;
import mqsh.model.version.PatternRules;
import mqsh.model.version.Refusal;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;

/** Policies that a broker refuses or skips, and policies that tie in priority. */
final class PolicyChecks {
    private static final List<Section<Policy>> SECTIONS = List.of(Section.POLICIES, Section.OPERATOR_POLICIES);

    private record Key(Section<Policy> section, String vhost, String name) {}

    private final Findings report;
    private final Definitions definitions;
    private final Map<Key, Item<Policy>> items = new HashMap<>();
    private final Set<List<Object>> reported = new HashSet<>();

    PolicyChecks(Findings report, Definitions definitions) {
        this.report = report;
        this.definitions = definitions;
    }

    void checkEach() {
        for (Section<Policy> section : SECTIONS) {
            for (Item<Policy> item : definitions.items(section)) {
                Policy policy = item.value();
                items.put(new Key(section, item.vhost(), policy.name()), item);
                for (Refusal refusal : PolicyRules.refusalsOf(policy, section.equals(Section.OPERATOR_POLICIES))) {
                    report.add(Rule.INVALID_POLICY, section, item, refusal, "correct or remove it");
                }
                String unreadable = PatternRules.whyUnreadable(policy.pattern());
                if (unreadable != null) {
                    report.add(
                            Rule.INCOMPLETE,
                            section,
                            item,
                            unreadable + ", so the other checks leave this policy out",
                            "write the pattern in a plainer way");
                }
            }
        }
    }

    void checkQueue(Topology topology, Item<QueueDefinition> item) {
        QueueDefinition queue = requireNonNull(topology.queue(item.value().name()));
        String subject = "queue '" + queue.name() + "'";
        Policies policies = topology.policies();
        checkTie(Section.POLICIES, topology, policies.bestFor(queue, false), subject);
        checkTie(Section.OPERATOR_POLICIES, topology, policies.bestFor(queue, true), subject);
        Policy skipped = policies.skippedFor(queue);
        List<String> lacked =
                skipped == null ? List.of() : PolicyFit.keysLacked(skipped, queue.type(), policies.version());
        if (skipped != null
                && !lacked.isEmpty()
                && reported.add(List.of(topology.vhost(), skipped.name(), queue.type()))) {
            report.add(
                    Rule.SKIPPED_POLICY,
                    Section.POLICIES,
                    itemOf(Section.POLICIES, topology, skipped),
                    "it matches " + subject + ", but a " + queue.type() + " queue has no "
                            + TopologyPhrases.quoted(lacked, 3) + ", so none of the policy applies to it",
                    "write one policy for each type of queue, with apply-to");
        }
    }

    void checkExchange(Topology topology, Item<ExchangeDefinition> item) {
        checkTie(
                Section.POLICIES,
                topology,
                topology.policies().bestFor(item.value()),
                TopologyPhrases.exchange(item.value().name()));
    }

    /**
     * A policy also reaches the built-in exchanges, which a file does not list. This checks those that have bindings.
     */
    void checkBuiltInAlternates(Topology topology) {
        for (ExchangeDefinition exchange : ExchangeDefinition.BUILT_IN) {
            Policy policy = topology.policies().policyFor(exchange);
            String alternate = topology.alternateOf(exchange.name());
            if (policy != null
                    && alternate != null
                    && !topology.router().bindingsFrom(exchange.name()).isEmpty()) {
                new ExchangeChecks(report)
                        .checkAlternateOf(
                                topology,
                                exchange.name(),
                                alternate,
                                "the alternate " + TopologyPhrases.exchange(alternate) + " that it gives to '"
                                        + exchange.name() + "'",
                                Section.POLICIES,
                                itemOf(Section.POLICIES, topology, policy));
            }
        }
    }

    private void checkTie(Section<Policy> section, Topology topology, List<Policy> best, String subject) {
        for (int i = 1; i < best.size(); i++) {
            Policy winner = best.get(0);
            if (reported.add(List.of(
                    section, topology.vhost(), winner.name(), best.get(i).name()))) {
                report.add(
                        Rule.POLICY_TIE,
                        section,
                        itemOf(section, topology, best.get(i)),
                        "it and '" + winner.name() + "' both match " + subject + " at priority " + winner.priority()
                                + ", and which of them applies is undefined",
                        "give them different priorities, or join them: only one policy applies");
            }
        }
    }

    private Item<Policy> itemOf(Section<Policy> section, Topology topology, Policy policy) {
        return requireNonNull(items.get(new Key(section, topology.vhost(), policy.name())));
    }
}
