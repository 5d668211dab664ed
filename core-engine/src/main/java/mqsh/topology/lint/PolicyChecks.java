package mqsh.topology.lint;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import mqsh.model.Definitions;
import mqsh.model.ExchangeDefinition;
import mqsh.model.Item;
import mqsh.model.Policies;
import mqsh.model.Policy;
import mqsh.model.PolicyRules;
import mqsh.model.QueueDefinition;
import mqsh.model.Section;
import mqsh.topology.Phrases;
import mqsh.topology.Topology;
import org.jspecify.annotations.Nullable;

/** Policies that a broker refuses, and pairs of which it is undefined which one applies. */
final class PolicyChecks {
    private static final List<Section<Policy>> SECTIONS = List.of(Section.POLICIES, Section.OPERATOR_POLICIES);

    private record Rank(Section<Policy> section, String vhost, long priority) {}

    /** A policy, compiled as if it were the only one. */
    private record Alone(Item<Policy> item, Policies policies) {}

    private final Report report;
    private final Definitions definitions;
    private final Map<Rank, List<Alone>> byRank = new HashMap<>();
    private final Set<List<Object>> reportedTies = new HashSet<>();

    PolicyChecks(Report report, Definitions definitions) {
        this.report = report;
        this.definitions = definitions;
    }

    void checkEach() {
        for (Section<Policy> section : SECTIONS) {
            for (Item<Policy> item : definitions.items(section)) {
                Policy policy = item.value();
                for (String problem : PolicyRules.problemsWith(policy, section.equals(Section.OPERATOR_POLICIES))) {
                    report.add(Rule.INVALID_POLICY, section, item, problem, fixFor(problem));
                }
                List<String> mirroring = policy.definition().entries().keySet().stream()
                        .filter(key -> key.startsWith("ha-"))
                        .toList();
                if (!mirroring.isEmpty()) {
                    String problem = "RabbitMQ 4.0 removed the mirroring of classic queues, and refuses "
                            + Phrases.quoted(mirroring, 6);
                    report.add(
                            Rule.REFUSED_BY_4,
                            section,
                            item,
                            problem,
                            "remove the ha- settings, and use quorum queues");
                }
                byRank.computeIfAbsent(new Rank(section, item.vhost(), policy.priority()), unused -> new ArrayList<>())
                        .add(new Alone(item, new Policies(List.of(policy), List.of())));
            }
        }
    }

    void checkQueue(Topology topology, Item<QueueDefinition> item) {
        QueueDefinition queue =
                Objects.requireNonNull(topology.queue(item.value().name()));
        String subject = "queue '" + queue.name() + "'";
        Function<Policies, @Nullable Policy> applying = policies -> policies.policyFor(queue);
        checkTie(Section.POLICIES, topology, topology.policies().policyFor(queue), applying, subject);
        checkTie(Section.OPERATOR_POLICIES, topology, topology.policies().operatorPolicyFor(queue), applying, subject);
    }

    void checkExchange(Topology topology, Item<ExchangeDefinition> item) {
        ExchangeDefinition exchange = item.value();
        Policy winner = topology.policies().policyFor(exchange);
        checkTie(
                Section.POLICIES,
                topology,
                winner,
                policies -> policies.policyFor(exchange),
                Phrases.exchange(exchange.name()));
    }

    /** A policy also reaches the built-in exchanges, which a file does not list. Those that are in use count. */
    void checkBuiltInAlternates(Topology topology) {
        for (ExchangeDefinition exchange : ExchangeDefinition.BUILT_IN) {
            Policy policy = topology.policies().policyFor(exchange);
            String alternate = topology.alternateOf(exchange.name());
            if (policy == null
                    || alternate == null
                    || topology.router().bindingsFrom(exchange.name()).isEmpty()) {
                continue;
            }
            byRank.getOrDefault(new Rank(Section.POLICIES, topology.vhost(), policy.priority()), List.of()).stream()
                    .map(Alone::item)
                    .filter(item -> item.value().equals(policy))
                    .forEach(item -> new ExchangeChecks(report)
                            .checkAlternateOf(
                                    topology,
                                    exchange.name(),
                                    alternate,
                                    "the alternate " + Phrases.exchange(alternate) + " that it gives to '"
                                            + exchange.name() + "'",
                                    Section.POLICIES,
                                    item));
        }
    }

    private void checkTie(
            Section<Policy> section,
            Topology topology,
            @Nullable Policy winner,
            Function<Policies, @Nullable Policy> applying,
            String subject) {
        if (winner == null) {
            return;
        }
        Rank rank = new Rank(section, topology.vhost(), winner.priority());
        for (Alone rival : byRank.getOrDefault(rank, List.of())) {
            String name = rival.item().value().name();
            if (!name.equals(winner.name())
                    && applying.apply(rival.policies()) != null
                    && reportedTies.add(List.of(rank, winner.name(), name))) {
                report.add(
                        Rule.POLICY_TIE,
                        section,
                        rival.item(),
                        "it and '" + winner.name() + "' both match " + subject + " at priority " + winner.priority()
                                + ", and which of them applies is undefined",
                        "give them different priorities, or join them: only one policy applies");
            }
        }
    }

    private static String fixFor(String problem) {
        return problem.startsWith("'x-") || problem.startsWith("'max-priority'")
                ? "remove it; a policy's keys have no x-, and a queue's type and priorities can be set only by its arguments"
                : "correct or remove it";
    }
}
