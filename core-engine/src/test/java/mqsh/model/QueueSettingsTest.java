package mqsh.model;

import static mqsh.model.policy.QueueSettings.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.model.policy.QueueSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cases of doubt. {@link PolicyChoiceIT} has the real brokers. */
class QueueSettingsTest {
    private static final Policy LIMIT = policy("limit", ".", 0, "delivery-limit", 1);

    @ParameterizedTest
    @CsvSource({"3.10.8, none", "3.13.7, none", "4.0.5, 20", "4.1.0-rc.1, 20", "4.3.6, 20", "5.0.0, 20"})
    void theDefaultDeliveryLimitCameWith4(String version, String limit) {
        assertThat(limits("quorum", version)).containsExactly(limit.equals("none") ? UNLIMITED : Long.parseLong(limit));
    }

    @Test
    void bothSidesOfATieCount() {
        assertThat(limits("quorum", "4.3.6", policy("a", ".", 0, "max-length", 5), LIMIT))
                .containsExactly(20L, 1L);
    }

    @Test
    void aPatternThatCannotBeEvaluatedMayMatchOrNot() {
        assertThat(limits("quorum", "4.3.6", policy("a", "(*UTF)x", 1, "delivery-limit", 3), LIMIT))
                .containsExactlyInAnyOrder(1L, 3L);
        assertThat(limits("quorum", "4.3.6", policy("a", "(*UTF)x", -1, "delivery-limit", 3), LIMIT))
                .containsExactly(1L);
    }

    @Test
    void aLaterVersionMayNotSkipWhatThisOneDoes() {
        assertThat(limits("quorum", "4.3.6", policy("a", ".", 1, "initial-cluster-size", 3), LIMIT))
                .containsExactly(1L);
        assertThat(limits("quorum", "4.4.0", policy("a", ".", 1, "initial-cluster-size", 3), LIMIT))
                .containsExactlyInAnyOrder(1L, 20L);
    }

    @Test
    void onAnotherProductAnyQueueMayHaveADeliveryLimit() {
        assertThat(limits("classic", "4.3.6", LIMIT)).containsExactly(UNLIMITED);
        assertThat(limits("classic", "", LIMIT)).contains(1L);
        assertThat(limits("classic", "")).containsExactly(UNLIMITED);
    }

    private static List<Long> limits(String type, String version, Policy... policies) {
        QueueDefinition queue =
                QueueDefinition.durable("work", FieldTable.EMPTY.with("x-queue-type", FieldValue.of(type)));
        return QueueSettings.candidates(queue, new Policies(List.of(policies), List.of()), version).stream()
                .map(QueueSettings::deliveryLimit)
                .toList();
    }

    private static Policy policy(String name, String pattern, int priority, String key, int value) {
        return new Policy(name, pattern, "queues", priority, FieldTable.EMPTY.with(key, FieldValue.of(value)));
    }
}
