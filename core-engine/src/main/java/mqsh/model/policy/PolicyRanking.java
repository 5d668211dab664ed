package mqsh.model.policy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import mqsh.pattern.PatternException;
import mqsh.pattern.Pcre;
import org.jspecify.annotations.Nullable;

/**
 * The policies of one kind in one virtual host, by falling priority and then by name. They are filed under the text that
 * their pattern requires, so a name is tried only against those whose text it contains.
 */
final class PolicyRanking {
    /** @param pattern null if it cannot be evaluated */
    private record Ranked(Policy policy, @Nullable Pcre pattern, long arrival) implements Comparable<Ranked> {
        @Override
        public int compareTo(Ranked other) {
            int order = Long.compare(other.policy.priority(), policy.priority());
            order = order != 0 ? order : policy.name().compareTo(other.policy.name());
            return order != 0 ? order : Long.compare(arrival, other.arrival);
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

        /** Each policy that may be in force. An empty Optional means that none may be. */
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

    private final Map<String, List<Ranked>> byText = new HashMap<>();
    private final Set<Integer> textLengths = new TreeSet<>();
    private long arrived;

    PolicyRanking(Collection<Policy> policies) {
        for (Policy policy : policies) {
            add(policy);
        }
    }

    void add(Policy policy) {
        Pcre pattern = compileOrNull(policy.pattern());
        String text = textOf(pattern);
        byText.computeIfAbsent(text, unused -> new ArrayList<>(1)).add(new Ranked(policy, pattern, ++arrived));
        textLengths.add(text.length());
    }

    void remove(Policy policy) {
        byText.computeIfPresent(textOf(compileOrNull(policy.pattern())), (unused, filed) -> {
            filed.removeIf(ranked -> ranked.policy().name().equals(policy.name()));
            return filed.isEmpty() ? null : filed;
        });
    }

    /** @param search {@link Pcre#search} or {@link Pcre#searchAsCurrent} */
    Choice choose(String name, BiFunction<Pcre, String, Pcre.Search> search, Function<Policy, PolicyFit> fitOf) {
        List<Policy> sure = new ArrayList<>();
        List<Policy> doubtful = new ArrayList<>();
        for (Ranked ranked : worthTrying(name)) {
            Policy policy = ranked.policy();
            Pcre pattern = ranked.pattern();
            if (!sure.isEmpty() && policy.priority() < sure.get(0).priority()) {
                break;
            }
            Pcre.Search found = pattern == null ? Pcre.Search.UNKNOWN : search.apply(pattern, name);
            PolicyFit fit = found == Pcre.Search.NOT_FOUND ? PolicyFit.NO : fitOf.apply(policy);
            if (fit != PolicyFit.NO) {
                (fit == PolicyFit.YES && found == Pcre.Search.FOUND ? sure : doubtful).add(policy);
            }
        }
        return new Choice(sure, doubtful);
    }

    /**
     * A quick test that passes every name that the policy matches. It searches only for ASCII text, so that names need
     * not be encoded.
     */
    static Predicate<String> mayMatch(Policy policy) {
        String text = textOf(compileOrNull(policy.pattern()));
        return text.chars().allMatch(octet -> octet < 0x80) ? name -> name.contains(text) : name -> true;
    }

    private Set<Ranked> worthTrying(String name) {
        Set<Ranked> ranks = new TreeSet<>();
        String bytes = Pcre.bytesOf(name);
        for (int length : textLengths) {
            int lastStart = length == 0 ? 0 : bytes.length() - length;
            for (int start = 0; start <= lastStart; start++) {
                ranks.addAll(byText.getOrDefault(bytes.substring(start, start + length), List.of()));
            }
        }
        return ranks;
    }

    private static String textOf(@Nullable Pcre pattern) {
        return pattern == null ? "" : pattern.requiredBytes();
    }

    private static @Nullable Pcre compileOrNull(String pattern) {
        try {
            return Pcre.compile(pattern);
        } catch (PatternException e) {
            return null;
        }
    }
}
