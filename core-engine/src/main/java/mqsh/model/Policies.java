package mqsh.model;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The policies and operator policies of one virtual host. Of those that match a name, the one with the highest
 * priority applies. RabbitMQ leaves a tie undefined; here the first name wins.
 */
public final class Policies {
    public static final Policies NONE = new Policies(List.of(), List.of());

    private record Compiled(Policy policy, @Nullable BoundedPattern pattern) {}

    private final List<Compiled> policies;
    private final List<Compiled> operatorPolicies;

    public Policies(Collection<Policy> policies, Collection<Policy> operatorPolicies) {
        this.policies = compile(policies);
        this.operatorPolicies = compile(operatorPolicies);
    }

    public @Nullable Policy policyFor(ExchangeDefinition exchange) {
        return exchange.name().isEmpty() ? null : best(policies, exchange.name(), List.of("all", "exchanges"));
    }

    public @Nullable Policy policyFor(QueueDefinition queue) {
        return best(policies, queue);
    }

    public @Nullable Policy operatorPolicyFor(QueueDefinition queue) {
        return best(operatorPolicies, queue);
    }

    /** The queue's policy, capped by its operator policy: of two numbers the lower counts. */
    public FieldTable effectiveDefinition(QueueDefinition queue) {
        Policy policy = policyFor(queue);
        Policy operator = operatorPolicyFor(queue);
        FieldTable own = policy == null ? FieldTable.EMPTY : policy.definition();
        if (operator == null) {
            return own;
        }
        FieldTable.Builder merged = own.toBuilder();
        operator.definition().entries().forEach((key, cap) -> merged.put(key, lower(cap, own.get(key))));
        return merged.build();
    }

    /** The lower of two numbers, where a negative one means no limit. Anything else yields the preferred value. */
    static FieldValue lower(FieldValue preferred, @Nullable FieldValue other) {
        return preferred instanceof FieldValue.Integral first
                        && other instanceof FieldValue.Integral second
                        && Long.compareUnsigned(second.value(), first.value()) < 0
                ? second
                : preferred;
    }

    private static @Nullable Policy best(List<Compiled> candidates, QueueDefinition queue) {
        String kind = queue.isStream() ? "streams" : queue.type() + "_queues";
        return best(candidates, queue.name(), List.of("all", "queues", kind));
    }

    private static @Nullable Policy best(List<Compiled> candidates, String name, List<String> kinds) {
        for (Compiled candidate : candidates) {
            BoundedPattern pattern = candidate.pattern();
            if (pattern != null && kinds.contains(candidate.policy().applyTo()) && pattern.isFoundIn(name)) {
                return candidate.policy();
            }
        }
        return null;
    }

    private static List<Compiled> compile(Collection<Policy> policies) {
        return policies.isEmpty()
                ? List.of()
                : policies.stream()
                        .sorted(Comparator.comparingLong(Policy::priority)
                                .reversed()
                                .thenComparing(Policy::name))
                        .map(policy -> new Compiled(policy, compileOrNull(policy.pattern())))
                        .toList();
    }

    /** A faulty file must still be explainable, so a policy with a broken pattern just matches nothing. */
    private static @Nullable BoundedPattern compileOrNull(String pattern) {
        try {
            return BoundedPattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            return null;
        }
    }
}
