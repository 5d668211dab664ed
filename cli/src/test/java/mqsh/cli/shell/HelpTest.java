package mqsh.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.command.HelpPages;
import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
        String general = Cli.in(home).ok("options").out().split(HelpPages.BROKER_SPECIFIC, 2)[0]
                + "--http-header --connect-header --jar";
        assertThat(commands()).contains("send", "queue purge", "fault advance");
        for (String command : commands()) {
            String page = Cli.in(home).ok(("manual " + command).split(" ")).out();
            assertThat(page).as(command).contains("\nExamples:\n");
            String[] parts = page.split("\nExamples:\n", 2)[1].split("\n\n", 2);
            assertThat(parts[0]).as(command).contains("mqsh");
            if (!page.contains("\nCommands:")) {
                parts[0].lines()
                        .filter(example -> example.startsWith("  mqsh " + command))
                        .flatMap(example -> Stream.of(example.split(" (--|\\|) ", 2)[0].split(" ")))
                        .filter(word -> word.matches("--[a-z-]+"))
                        .forEach(option -> assertThat(parts[1] + general)
                                .as(command)
                                .containsAnyOf(option, option.replaceFirst("--(no-)?", "--[no-]")));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"queue purge", "queue delete", "exchange delete"})
    void aPatternInPlaceOfANameLeadsToTheOption(String command) {
        Cli.in(home).on("mem:").run((command + " tmp.*").split(" ")).assertFailed(4, "--pattern 'tmp.*'");
    }

    @Test
    void aCommandsPageFitsAScreen() {
        assertThat(commands())
                .filteredOn(command -> !command.equals("options"))
                .allSatisfy(command -> assertThat(Cli.in(home)
                                .ok((command + " --help").split(" "))
                                .lines())
                        .as(command)
                        .hasSizeLessThanOrEqualTo(40));
    }

    @Test
    void completionLeavesOutWhatTheBrokerLacks() {
        assertThat(unfit("-u", "amqp://mq")).contains("topic").doesNotContain("exchange", "nodes");
        assertThat(unfit("-u", "ignite://grid")).contains("exchange").doesNotContain("nodes");
        assertThat(unfit("-u", "amqp://mq", "send"))
                .contains("--nodes", "--body-type")
                .doesNotContain("--create", "--header");
        assertThat(unfit("receive", "-u", "artemis://mq")).contains("--offset").doesNotContain("--selector");
        assertThat(unfit("--context", "typo")).isEmpty();
    }

    private List<String> unfit(String... words) {
        return Cli.in(home)
                .ok(Stream.concat(Stream.of("completion", "bash", "--names", "unfit", "--"), Stream.of(words))
                        .toArray(String[]::new))
                .lines();
    }

    @ParameterizedTest
    @CsvSource({
        "recieve, 'receive'",
        "publish, 'send'",
        "queue ls, 'list'",
        "wait --timout 1s, '--timeout'",
        "amqp://mq, -u URL",
        "purge orders, 'queue purge'",
        "dlq, 'dead-letters'",
        "ls, 'queue list'",
        "queues, 'queue list'",
        "list exchanges, 'exchange list'",
        "list_queues, 'queue list'",
        "declare queue name=a, 'queue create'",
        "add_user a b, 'user create'",
        "declare binding, 'bind'",
        "definitions import, 'topology apply'",
        "export, 'topology export'",
        "policies, 'policy list'",
        "queue list --host mq, -u amqp://",
        "send --payload x, mqsh send DEST BODY",
        "peek q --limit 1, '--count'"
    })
    void aMistakeGetsASuggestion(String line, String suggestion) {
        Cli.in(home).run(line.split(" ")).assertFailed(2, suggestion);
    }
}
