package mqsh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import mqsh.cli.testing.OnEmbedded;
import mqsh.junit.QueueProbe;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A standard stream that the caller closed stays unusable, and is never some file that the JVM opened. */
class ClosedStreamsIT extends OnEmbedded {
    private QueueProbe queue;

    @BeforeEach
    void fill() {
        queue = broker.declareQueue("q");
        broker.send("q", "1");
        broker.send("q", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"receive q --all >&-", "dump q --take <&- >&-", "subscribe q --count 2 <&- >&- 2>&-"})
    void withoutAnOutputNothingIsRemoved(String line) throws Exception {
        assertThat(mqsh.bash("mqsh " + line).status()).isEqualTo(70);
        assertThat(mqsh.ok("receive", "q", "--count", "2").lines()).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"send q", "send q --lines", "replay - q"})
    void withoutAnInputNothingIsSent(String line) throws Exception {
        mqsh.bash("mqsh " + line + " <&-").assertFailed(2, "cannot read");
        assertThat(queue.counts().published()).isEqualTo(2);
    }

    @Test
    void streamsThatACommandDoesNotNeedMayBeClosed() throws Exception {
        assertThat(mqsh.bash("mqsh send q 3 <&- >&- 2>&- && mqsh receive q --all <&- 2>&-")
                        .assertOk()
                        .lines())
                .containsExactly("1", "2", "3");
    }
}
