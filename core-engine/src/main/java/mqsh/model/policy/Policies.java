package mqsh.model.policy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.version.RabbitMqVersion;
import mqsh.pattern.Pcre;
import org.jspecify.annotations.Nullable;

/**
 * The policies and operator policies of one virtual host, and RabbitMQ's choice among them: of those that match a name
 * and {@linkplain PolicyFit fit the queue's type}, the one with the highest priority. RabbitMQ leaves a tie undefined.
 * Methods that give one answer follow one version, by default the current, and let the first name win; the others give every
 * answer that a broker may have come to.
 */
public final class Policies {
    public static final Policies NONE = new Policies(List.of(), List.of());

    private final PolicyRanking policies;
    private final PolicyRanking operatorPolicies;
    private final RabbitMqVersion version;

    public Policies(Collection<Policy> policies, Collection<Policy> operatorPolicies) {
        this(new PolicyRanking(policies), new PolicyRanking(operatorPolicies), RabbitMqVersion.CURRENT);
    }

    private Policies(PolicyRanking policies, PolicyRanking operatorPolicies, RabbitMqVersion version) {
        this.version = version;
        this.policies = policies;
        this.operatorPolicies = operatorPolicies;
    }

    /** Only the creator of this object may call it. No other policy of the same kind may have that name. */
    public void add(Policy policy, boolean operator) {
        (operator ? operatorPolicies : policies).add(policy);
    }

    public void remove(Policy policy, boolean operator) {
        (operator ? operatorPolicies : policies).remove(policy);
    }

    /** A quick test that passes every name that this policy may affect, and few others. */
    public static Predicate<String> namesAffectedBy(Policy changed) {
        return PolicyRanking.mayMatch(changed);
    }

    /** The same policies, chosen by the rules of that RabbitMQ version. */
    public Policies on(RabbitMqVersion other) {
        return new Policies(policies, operatorPolicies, other);
    }

    public RabbitMqVersion version() {
        return version;
    }

    public @Nullable Policy policyFor(ExchangeDefinition exchange) {
        return choose(exchange, Pcre::searchAsCurrent).first();
    }

    public @Nullable Policy policyFor(QueueDefinition queue) {
        return chooseOnce(policies, queue).first();
    }

    public @Nullable Policy operatorPolicyFor(QueueDefinition queue) {
        return chooseOnce(operatorPolicies, queue).first();
    }

    /** The policies of the highest priority that match: the one that applies here, and then those that tie with it. */
    public List<Policy> bestFor(QueueDefinition queue, boolean operator) {
        return chooseOnce(operator ? operatorPolicies : policies, queue).sure();
    }

    public List<Policy> bestFor(ExchangeDefinition exchange) {
        return choose(exchange, Pcre::searchAsCurrent).sure();
    }

    /** The queue's policy merged with its operator policy. */
    public FieldTable effectiveDefinition(QueueDefinition queue) {
        return merge(definitionOf(policyFor(queue)), definitionOf(operatorPolicyFor(queue)));
    }

    /** Each definition that may be in force on the queue. The list is never empty. */
    public List<FieldTable> possibleDefinitions(QueueDefinition queue, RabbitMqVersion broker) {
        List<FieldTable> caps = definitions(choose(operatorPolicies, queue, broker));
        List<FieldTable> merged = new ArrayList<>();
        for (FieldTable own : definitions(choose(policies, queue, broker))) {
            caps.forEach(cap -> merged.add(merge(own, cap)));
        }
        return merged;
    }

    /** Each definition that may be in force on the exchange. The list is never empty. */
    public List<FieldTable> possibleDefinitions(ExchangeDefinition exchange) {
        return definitions(choose(exchange, Pcre::search));
    }

    /** A policy that matches the queue's name, outranks the one that applies, and is skipped for a key that the type lacks. */
    public @Nullable Policy skippedFor(QueueDefinition queue) {
        Policy first = policies.choose(
                        queue.name(),
                        Pcre::searchAsCurrent,
                        policy -> PolicyFit.targets(policy, queue.type()) ? PolicyFit.YES : PolicyFit.NO)
                .first();
        return first == null || bestFor(queue, false).contains(first) ? null : first;
    }

    /** The lower of two numbers, where a negative one means no limit. Anything else yields the preferred value. */
    private static FieldValue lower(FieldValue preferred, FieldValue other) {
        return preferred instanceof FieldValue.Integral first
                        && other instanceof FieldValue.Integral second
                        && Long.compareUnsigned(second.value(), first.value()) < 0
                ? second
                : preferred;
    }

    private PolicyRanking.Choice choose(ExchangeDefinition exchange, BiFunction<Pcre, String, Pcre.Search> search) {
        return policies.choose(
                exchange.name(),
                search,
                policy -> !exchange.name().isEmpty()
                                && List.of("all", "exchanges").contains(policy.applyTo())
                        ? PolicyFit.YES
                        : PolicyFit.NO);
    }

    private static PolicyRanking.Choice choose(PolicyRanking ranking, QueueDefinition queue, RabbitMqVersion version) {
        return ranking.choose(queue.name(), Pcre::search, policy -> PolicyFit.of(policy, queue.type(), version));
    }

    private PolicyRanking.Choice chooseOnce(PolicyRanking ranking, QueueDefinition queue) {
        List<RabbitMqVersion> nearest = version.nearestTested();
        RabbitMqVersion rules = nearest.get(nearest.size() - 1);
        return ranking.choose(queue.name(), Pcre::searchAsCurrent, policy -> PolicyFit.of(policy, queue.type(), rules));
    }

    private static List<FieldTable> definitions(PolicyRanking.Choice choice) {
        List<FieldTable> definitions = new ArrayList<>();
        for (Optional<Policy> outcome : choice.outcomes()) {
            definitions.add(definitionOf(outcome.orElse(null)));
        }
        return definitions;
    }

    private static FieldTable definitionOf(@Nullable Policy policy) {
        return policy == null ? FieldTable.EMPTY : policy.definition();
    }

    private static FieldTable merge(FieldTable own, FieldTable operator) {
        if (operator.isEmpty()) {
            return own;
        }
        FieldTable.Builder merged = own.toBuilder();
        operator.entries().forEach((key, imposed) -> {
            FieldValue wanted = own.get(key);
            merged.put(key, wanted == null ? imposed : merge(key, wanted, imposed));
        });
        return merged.build();
    }

    /**
     * An operator policy is an upper limit for most numbers, a lower limit for two of them, and replaces any other
     * value.
     */
    private static FieldValue merge(String key, FieldValue wanted, FieldValue imposed) {
        return switch (key) {
            case "queue-version" -> imposed;
            case "target-group-size", "delayed-retry-min" ->
                lower(imposed, wanted).equals(imposed) ? wanted : imposed;
            default -> lower(imposed, wanted);
        };
    }

    /** The alternate exchange: the argument if there is one, else the policy's. */
    public @Nullable String alternateOf(ExchangeDefinition exchange) {
        String declared = exchange.arguments().text(ExchangeDefinition.ALTERNATE_EXCHANGE);
        Policy policy = declared == null ? policyFor(exchange) : null;
        return policy == null ? declared : policy.definition().text(ExchangeDefinition.ALTERNATE_EXCHANGE);
    }

    /** Each alternate exchange that a broker may have given it, whichever way a tie went. */
    public List<String> possibleAlternatesOf(ExchangeDefinition exchange) {
        return alternatesOrNone(exchange).stream().flatMap(Optional::stream).toList();
    }

    public boolean isAlternateInDoubt(ExchangeDefinition exchange) {
        return alternatesOrNone(exchange).size() > 1;
    }

    private List<Optional<String>> alternatesOrNone(ExchangeDefinition exchange) {
        List<FieldTable> sources = exchange.arguments().text(ExchangeDefinition.ALTERNATE_EXCHANGE) != null
                ? List.of(exchange.arguments())
                : possibleDefinitions(exchange);
        return sources.stream()
                .map(source -> Optional.ofNullable(source.text(ExchangeDefinition.ALTERNATE_EXCHANGE)))
                .distinct()
                .toList();
    }
}
