package mqsh.cli.format.jq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainPathTest {
    private static String outcome(String expression, String input) {
        try {
            return Jq.question(expression)
                    .apply(JsonValues.read(input.getBytes(UTF_8)))
                    .toString();
        } catch (Jq.Inapplicable e) {
            return e.getMessage();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".a", " .a.b ", ".a[\"x-y\"].c", ".a[\"\"]"})
    void aPlainPathDoesWhatTheLibraryDoes(String path) {
        assertThat(PlainPath.parse(path)).isNotNull();
        for (String value : List.of(
                "null",
                "1.50",
                "\"s\"",
                "true",
                "[1]",
                "{}",
                "{\"b\":false,\"x-y\":{\"c\":1},\"\":2}",
                "{\"x-y\":3}")) {
            String input = "{\"a\":" + value + "}";
            assertThat(outcome(path, input)).isEqualTo(outcome("(" + path + ")", input));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", ".", "[\"a\"]", ".a?", ".a-b", ".a[0]", ".a .b", ".a[\"\\(.b)\"]", ".a[\"b\",\"c\"]", "..a"})
    void anythingMoreIsLeftToTheLibrary(String expression) {
        assertThat(PlainPath.parse(expression)).isNull();
    }
}
