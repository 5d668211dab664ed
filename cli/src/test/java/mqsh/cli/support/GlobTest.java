package mqsh.cli.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import mqsh.cli.command.ExitCode;
import mqsh.cli.error.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GlobTest {
    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            orders orders true
            orders orders.dead false
            orders.* orders.eu/dead true
            orders.* ordersX false
            *.dead a.dead.dead true
            a*b*c abcbc true
            a*b*c acb false
            q? q😀 true
            q? q false
            q[0-4] q3 true
            q[!0-4] q3 false
            q[]] q] true
            q[a&&b] q& true
            *.{dlq,error} a.error true
            *{ab,a}*b ab true
            {a,b{c,d}}x bdx true
            a,b a,b true
            a\\*\\{ a*{ true
            a\\* ab false
            (a+)$ (a+)$ true
            Orders orders false
            """)
    void aPatternCoversTheWholeNameAsInAShell(String pattern, String name, boolean matches) {
        assertThat(new Glob(pattern).test(name)).isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a[b", "a{b", "a\\", "[z-a]", "{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}"})
    void aMalformedPatternIsAUsageError(String pattern) {
        assertThatThrownBy(() -> new Glob(pattern))
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(ExitCode.statusOf(failure)).isEqualTo(2));
    }

    /** With plain backtracking this would never end. */
    @Test
    void starsAreNotTriedInEveryCombination() {
        assertThat(new Glob("*a".repeat(40) + "b").test("a".repeat(255))).isFalse();
    }
}
