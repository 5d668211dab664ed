package mqsh.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.entity.Binding;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** The indexed matchers against the plainest reading of the rules. A binding that is given twice is removed. */
class MatcherPropertyTest {

    @Property(seed = "1", tries = 2000)
    void theTopicTrieAgreesWithBacktracking(@ForAll("patterns") List<String> patterns, @ForAll("keys") String key) {
        check(
                patterns.stream()
                        .map(pattern -> Binding.toQueue("amq.topic", "to " + pattern, pattern))
                        .toList(),
                Message.ofText("amq.topic", key, ""),
                binding -> backtrack(split(binding.routingKey()), split(key)));
    }

    @Property(seed = "2", tries = 1000)
    void theHeaderIndexAgreesWithTryingEachBinding(
            @ForAll("rules") List<FieldTable> rules, @ForAll("headers") FieldTable headers) {
        check(
                rules.stream()
                        .map(rule -> new Binding("amq.match", "to " + rule.canonical(), false, "", rule))
                        .toList(),
                new Message(
                        "amq.match",
                        "",
                        MessageProperties.NONE.with(mqsh.model.Property.HEADERS, headers),
                        new byte[0]),
                binding -> tryEach(binding.arguments(), headers));
    }

    @Property(seed = "3", tries = 300)
    void theWeightedLineAgreesWithAListOfPositions(@ForAll List<@IntRange(min = 1, max = 12) Integer> toggled) {
        WeightedSlots<Integer> line = new WeightedSlots<>();
        List<Integer> positions = new ArrayList<>();
        for (Integer weight : toggled) {
            if (!line.remove(weight)) {
                line.add(weight, weight);
            }
            if (!positions.removeIf(weight::equals)) {
                positions.addAll(Collections.nCopies(weight, weight));
            }
        }
        assertThat(LongStream.range(0, line.total()).mapToObj(line::at)).containsExactlyElementsOf(positions);
    }

    @Example
    void patternsFullOfHashesDoNotExplode() {
        Router router = new Router();
        router.bind(Binding.toQueue("amq.topic", "q", "#.a.".repeat(60) + "z"));
        assertThat(router.route(Envelope.of(Message.ofText("amq.topic", "a.".repeat(120) + "y", ""))))
                .isEmpty();
        assertThat(router.route(Envelope.of(Message.ofText("amq.topic", "a.".repeat(120) + "z", ""))))
                .containsExactly("q");
    }

    private static void check(List<Binding> toggled, Message message, Predicate<Binding> expected) {
        Router router = new Router();
        Set<Binding> bound = new HashSet<>();
        for (Binding binding : toggled) {
            assertThat(bound.add(binding) ? router.bind(binding) : bound.remove(binding) && router.unbind(binding))
                    .isTrue();
        }
        assertThat(router.route(Envelope.of(message)))
                .containsExactlyInAnyOrderElementsOf(bound.stream()
                        .filter(expected)
                        .map(Binding::destination)
                        .distinct()
                        .toList());
    }

    private static List<String> split(String key) {
        return key.isEmpty() ? List.of() : List.of(key.split("\\.", -1));
    }

    private static boolean backtrack(List<String> pattern, List<String> key) {
        if (pattern.isEmpty()) {
            return key.isEmpty();
        }
        String first = pattern.get(0);
        List<String> rest = pattern.subList(1, pattern.size());
        if (first.equals("#")) {
            return backtrack(rest, key) || (!key.isEmpty() && backtrack(pattern, key.subList(1, key.size())));
        }
        return !key.isEmpty()
                && (first.equals("*") || first.equals(key.get(0)))
                && backtrack(rest, key.subList(1, key.size()));
    }

    private static boolean tryEach(FieldTable arguments, FieldTable headers) {
        String mode = arguments.text("x-match");
        List<Boolean> outcomes = arguments.entries().entrySet().stream()
                .filter(e -> !e.getKey().equals("x-match")
                        && (mode.endsWith("x") || !e.getKey().startsWith("x-")))
                .map(e -> headers.get(e.getKey()) != null
                        && (e.getValue() == FieldValue.None.VOID || e.getValue().equals(headers.get(e.getKey()))))
                .toList();
        return mode.startsWith("all") ? !outcomes.contains(false) : outcomes.contains(true);
    }

    @Provide
    Arbitrary<List<String>> patterns() {
        return dotted("a", "b", "", "*", "#").list().ofMaxSize(40);
    }

    @Provide
    Arbitrary<String> keys() {
        return dotted("a", "b", "a", "b", "", "*", "#");
    }

    private static Arbitrary<String> dotted(String... words) {
        return Arbitraries.of(words).list().ofMaxSize(5).map(list -> String.join(".", list));
    }

    @Provide
    Arbitrary<FieldTable> headers() {
        Arbitrary<Map<String, FieldValue>> maps = Arbitraries.maps(
                        Arbitraries.of("a", "b", "c", "x-d"),
                        Arbitraries.of(FieldValue.of(1), FieldValue.of("1"), FieldValue.None.VOID))
                .ofMaxSize(3);
        return maps.map(FieldTable::new);
    }

    @Provide
    Arbitrary<List<FieldTable>> rules() {
        return headers()
                .flatMap(table -> Arbitraries.of("all", "any", "all-with-x", "any-with-x")
                        .map(mode -> table.with("x-match", FieldValue.of(mode))))
                .list()
                .ofMaxSize(30);
    }
}
