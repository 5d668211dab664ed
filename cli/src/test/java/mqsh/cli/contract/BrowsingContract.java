package mqsh.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** For a broker that can show messages and leave them. */
public interface BrowsingContract extends BrokerUnderTest {
    @Test
    default void peekShowsTheFirstTenAndLeavesAll() {
        String queue = queueOf(12);

        assertThat(mqsh().ok("peek", queue).lines()).isEqualTo(numbers(1, 10));
        assertThat(drain(queue)).isEqualTo(numbers(1, 12));
    }

    @Test
    default void dumpAndCopyLeaveTheOriginals() {
        String queue = queueOf(4);
        String copy = newQueue();

        assertThat(mqsh().ok("dump", queue).jsonLines()).hasSize(4);
        mqsh().ok("copy", queue, copy, "--where", ".json > 2");

        assertThat(drain(copy)).isEqualTo(numbers(3, 4));
        assertThat(drain(queue)).isEqualTo(numbers(1, 4));
    }

    @Test
    default void aFilterRemovesOnlyWhatItMatches() {
        String queue = queueOf(7);

        assertThat(mqsh().ok("receive", queue, "--where", ".json == 5").lines()).containsExactly("5");
        assertThat(mqsh().ok("receive", queue, "--all", "--where", ".json % 2 == 0")
                        .lines())
                .containsExactly("2", "4", "6");
        assertThat(drain(queue)).containsExactly("1", "3", "7");
    }
}
