package mqsh.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The policies of one kind in one virtual host, by falling priority and then by name. */
final class PolicyRanking {
    private record Ranked(Policy policy, @Nullable BoundedPattern pattern) {
        BoundedPattern.Search search(String name) {
            return pattern == null ? BoundedPattern.Search.GAVE_UP : pattern.search(name);
        }
    }

    /**
     * The policies that may be in force on one name.
     *
     * @param sure those of the highest priority that surely match, so several are a tie
     * @param doubtful those that would win or tie if they matched, which cannot be told
     */
    record Choice(List<Policy> sure, List<Policy> doubtful) {
        @Nullable
        Policy first() {
            return sure.isEmpty() ? null : sure.get(0);
        }

        /** An empty one stands for no policy. */
        List<Optional<Policy>> outcomes() {
            List<Optional<Policy>> outcomes = new ArrayList<>();
            sure.forEach(policy -> outcomes.add(Optional.of(policy)));
            if (sure.isEmpty()) {
                outcomes.add(Optional.empty());
            }
            doubtful.forEach(policy -> outcomes.add(Optional.of(policy)));
            return outcomes;
        }
    }

    private final List<Ranked> ranked = new ArrayList<>();

    PolicyRanking(Collection<Policy> policies) {
        if (!policies.isEmpty()) {
            policies.stream()
                    .sorted(Comparator.comparingLong(Policy::priority)
                            .reversed()
                            .thenComparing(Policy::name))
                    .forEach(policy -> ranked.add(new Ranked(policy, compileOrNull(policy.pattern()))));
        }
    }

    Choice choose(String name, Function<Policy, PolicyFit> fitOf) {
        List<Policy> sure = new ArrayList<>();
        List<Policy> doubtful = new ArrayList<>();
        for (Ranked candidate : ranked) {
            Policy policy = candidate.policy();
            if (!sure.isEmpty() && policy.priority() < sure.get(0).priority()) {
                break;
            }
            BoundedPattern.Search search = candidate.search(name);
            PolicyFit fit = search == BoundedPattern.Search.NOT_FOUND ? PolicyFit.NO : fitOf.apply(policy);
            if (fit != PolicyFit.NO) {
                (fit == PolicyFit.YES && search == BoundedPattern.Search.FOUND ? sure : doubtful).add(policy);
            }
        }
        return new Choice(sure, doubtful);
    }

    private static @Nullable BoundedPattern compileOrNull(String pattern) {
        try {
            return BoundedPattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            return null;
        }
    }
}
