package mqsh.cli.command.listing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import mqsh.cli.error.Failure;
import mqsh.cli.output.Console;
import mqsh.cli.output.Notices;
import mqsh.cli.support.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowFilterTest {
    private static final String ROWS = """
            [{"name": "empty", "messages": 0, "memory": 1}, {"name": "full", "messages": 7}, {"name": "down"}]""";

    private final ByteArrayOutputStream said = new ByteArrayOutputStream();

    private List<String> select(String where) throws IOException {
        Notices notices = new Notices(Console.of(InputStream.nullInputStream(), said, said, ""), false);
        return Json.texts(
                new RowFilter(List.of(), where)
                        .select(Json.read(ROWS).valueStream().toList(), RowFilter.NAME, notices),
                "name");
    }

    @ParameterizedTest
    @ValueSource(strings = {".messages < 1", ".messages == 0", ".messages > 0 | not", ".messages != 7", ".memory < 5"})
    void aMissingNumberIsNotASmallOne(String where) throws IOException {
        assertThat(select(where)).containsExactly("empty");
        assertThat(said.toString(UTF_8)).contains("cannot be decided", "left out");
    }

    @Test
    void norIsOneFurtherDown() throws IOException {
        assertThatThrownBy(() -> select(".message_stats.publsh < 1"))
                .hasMessageContaining("does not tell its message_stats.publsh");
        assertThat(select("(.message_stats.publish // 0) < 1")).hasSize(3);
    }

    @Test
    void aMissingNumberCanBeAskedForAndNeedNotMatter() throws IOException {
        assertThat(select(".messages == null")).containsExactly("down");
        assertThat(select(".name == \"full\" and .messages > 1")).containsExactly("full");
        assertThat(select(".policy == null")).hasSize(3);
        assertThat(said.toString(UTF_8)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        ".mesages < 1, Did you mean 'messages'?",
        ".messages, even 0 is true",
        ".messages = 0, ==",
        ".messages < \"1\", without the quotes",
        "' ', empty",
        ".name + 1 > 0, cannot be decided"
    })
    void anExpressionThatWouldSelectByAccidentIsRefused(String where, String phrase) {
        assertThatThrownBy(() -> select(where)).isInstanceOf(Failure.class).hasMessageContaining(phrase);
    }
}
