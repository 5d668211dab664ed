package mqsh.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HelpTest {
    @TempDir
    Path home;

    /** Every command's words, from the table that completion uses. */
    private List<String> commands() {
        return Cli.in(home).ok("completion", "bash").lines().stream()
                .map(String::strip)
                .filter(row -> row.startsWith("'") && row.contains("|command|"))
                .map(row -> row.substring(1, row.indexOf("|command|"))
                        .replaceAll("[/|]", " ")
                        .strip())
                .toList();
    }

    @Test
    void everyPageHasExamplesWhoseOptionsAreOnIt() {
        assertThat(commands()).contains("send", "queue purge", "fault advance");
        for (String command : commands()) {
            String[] page =
                    Cli.in(home).ok(("help " + command).split(" ")).out().split("\nExamples:\n", 2);
            assertThat(page).as(command).hasSize(2);
            assertThat(page[1]).as(command).contains("mqsh");
            if (!page[0].contains("\nCommands:")) {
                page[1].lines()
                        .filter(example -> example.startsWith("  mqsh " + command))
                        .flatMap(example -> Stream.of(example.split(" (--|\\|) ", 2)[0].split(" ")))
                        .filter(word -> word.matches("--[a-z-]+"))
                        .forEach(option -> assertThat(page[0])
                                .as(command)
                                .containsAnyOf(option, option.replaceFirst("--(no-)?", "--[no-]")));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "recieve, 'receive'",
        "publish, 'send'",
        "queue ls, 'list'",
        "wait --timout 1s, '--timeout'",
        "amqp://mq, -u URL"
    })
    void aMistakeGetsASuggestion(String line, String suggestion) {
        Cli.in(home).run(line.split(" ")).assertFailed(2, suggestion);
    }
}
