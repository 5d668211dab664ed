package mqsh.cli.driver.safety;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.model.version.RabbitMqVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitProximityTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # limit | assumed | free  | failures | inherited | proximity   | batches | republished
            20      | false   | true  | 9        | false     | LOW         | true    | false
            20      | false   | true  | 10       | false     | HALF_USED   | false   | false
            20      | false   | true  | 15       | false     | NEARLY_USED | false   | false
            20      | false   | true  | 11       | true      | LOW         | true    | false
            20      | false   | true  | 18       | true      | NEARLY_USED | false   | false
            20      | false   | true  | 21       | true      | PAST_LIMIT  | false   | true
            20      | false   | false | 9        | false     | LOW         | true    | false
            20      | false   | false | 10       | false     | HALF_USED   | false   | true
            20      | true    | false | 0        | false     | LOW         | true    | false
            20      | true    | false | 1        | false     | LOW         | true    | true
            20      | true    | true  | 2        | false     | LOW         | false   | false
            2       | false   | false | 0        | false     | LOW         | false   | false
            1       | false   | false | 0        | false     | LOW         | false   | true
            """)
    void theThresholdsLieWellBeforeTheLimit(
            long limit,
            boolean assumed,
            boolean free,
            long failures,
            boolean inherited,
            LimitProximity risk,
            boolean batches,
            boolean renewed) {
        AllowedAttempts attempts = new AllowedAttempts(limit, assumed, free);
        UsedAttempts usedAttempts = new UsedAttempts(failures, inherited);

        assertThat(LimitProximity.of(usedAttempts, attempts)).isEqualTo(risk);
        assertThat(LimitProximity.allowsBatches(usedAttempts, attempts)).isEqualTo(batches);
        assertThat(LimitProximity.forbidsRequeue(usedAttempts, attempts)).isEqualTo(renewed);
    }

    @ParameterizedTest
    @CsvSource({"5, 0, true", "5, 1, false", "19, 1, false", "20, 1, true", "20, 2, false", "100, 2, false"})
    void aQuorumQueueMayHoldAMessageAtItsLimitBehindOneThatHasFailedLess(long limit, long failures, boolean batches) {
        for (RabbitMqVersion version : List.of(RabbitMqVersion.V4_0, RabbitMqVersion.V4_3)) {
            assertThat(LimitProximity.allowsBatches(UsedAttempts.of(failures), DeliveryCounts.attempts(limit, version)))
                    .isEqualTo(batches);
        }
    }

    @Test
    void underAnyLimitARunIsRefusedBeforeAKillCouldDestroyAMessageThatHasFailedBefore() {
        for (long limit = 1; limit <= 200; limit++) {
            for (boolean inherited : List.of(false, true)) {
                assertThat(LimitProximity.of(
                                new UsedAttempts(limit, inherited), new AllowedAttempts(limit, false, true)))
                        .isEqualTo(LimitProximity.NEARLY_USED);
            }
        }
    }
}
