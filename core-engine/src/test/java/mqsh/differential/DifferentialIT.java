package mqsh.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.rabbitmq.client.Channel;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mqsh.differential.Player.Step;
import mqsh.differential.Shrinker.Difference;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays the same steps on RabbitMQ and on the embedded broker. {@code -Ddifferential.seeds=N} plays more sequences, and
 * {@code -Ddifferential.from=SEED} begins with another.
 */
class DifferentialIT {
    private static final int STEPS = 200;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    static Stream<Arguments> sequences() {
        long first = Long.getLong("differential.from", 1);
        return LongStream.range(first, first + Long.getLong("differential.seeds", 3))
                .boxed()
                .flatMap(seed -> Stream.of(Arguments.of(seed, "classic"), Arguments.of(seed, "quorum")));
    }

    @ParameterizedTest(name = "seed {0}, {1} queues")
    @MethodSource("sequences")
    void randomOperationsHaveTheSameResults(long seed, String type) throws Exception {
        Difference difference = Shrinker.find(
                RandomSteps.generate(seed, type.equals("quorum"), STEPS),
                DifferentialIT::play,
                Duration.ofSeconds(Long.getLong("differential.shrinkSeconds", 120)));
        assertThat(difference).withFailMessage(() -> "\n" + difference.story()).isNull();
    }

    @Test
    void aDifferenceIsShrunkToTheStepsThatCauseIt() throws Exception {
        List<Step> steps =
                RandomSteps.generate(1, false, STEPS).stream().distinct().toList();
        List<Step> culprits = List.of(steps.get(17), steps.get(90));
        Shrinker.Trial trial = (played, patience) -> played.containsAll(culprits)
                ? new Difference(played.subList(0, played.indexOf(culprits.get(1)) + 1), "")
                : null;
        assertThat(Shrinker.find(steps, trial, PATIENCE).steps()).isEqualTo(culprits);
    }

    @TestFactory
    Stream<DynamicTest> edgeCasesHaveTheSameResults() {
        return compareEach("4.3", EdgeCases.all());
    }

    @TestFactory
    Stream<DynamicTest> aSharedPrefetchWorksAsOnRabbitMq3() {
        return compareEach("3.10", EdgeCases.sharedPrefetch());
    }

    private static Difference play(List<Step> steps, Duration patience) throws Exception {
        try (Comparison brokers = new Comparison("4.3")) {
            for (Step step : steps) {
                String story = brokers.differenceAfter(step, RandomSteps.QUEUES, patience);
                if (story != null) {
                    return new Difference(steps.subList(0, brokers.played()), story);
                }
            }
            return null;
        }
    }

    private static Stream<DynamicTest> compareEach(String series, List<Step> edges) {
        Comparison brokers = new Comparison(series);
        Step declare = new Step("admin", "declare", channel -> channel.queueDeclare("q", true, false, false, null));
        Step delete = new Step("admin", "delete", channel -> channel.queueDelete("q"));
        return edges.stream()
                .map(edge -> dynamicTest(edge.description(), () -> {
                    try {
                        assertThat(brokers.differenceAfter(declare, List.of(), PATIENCE))
                                .isNull();
                        assertThat(brokers.differenceAfter(edge, List.of("q"), PATIENCE))
                                .isNull();
                    } finally {
                        brokers.cleanUp(Step.of(edge.channel(), "close", Channel::close), delete);
                    }
                }))
                .onClose(brokers::close);
    }
}
