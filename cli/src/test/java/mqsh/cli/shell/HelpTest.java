package mqsh.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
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
    void theOverviewFitsAScreenAndNamesEveryCommand() {
        List<String> page = Cli.in(home).ok("--help").lines();

        assertThat(page).hasSizeLessThanOrEqualTo(40).allMatch(line -> line.length() <= 100);
        assertThat(String.join(" ", page).split("All commands:", 2)[1].split(" +"))
                .containsAll(commands().stream()
                        .filter(command -> !command.contains(" "))
                        .toList());
    }

    @Test
    void completionLeavesOutWhatTheBrokerLacks() {
        assertThat(unfit("-u", "amqp://mq")).contains("topic").doesNotContain("exchange", "nodes");
        assertThat(unfit("-u", "ignite://grid")).contains("exchange").doesNotContain("nodes");
        assertThat(unfit("-u", "amqp://mq", "send"))
                .contains("--nodes", "--body-type")
                .doesNotContain("--create", "--header");
        assertThat(unfit("receive", "-u", "artemis://mq")).contains("--offset").doesNotContain("--selector");
        assertThat(unfit("-u", "amqp://mq", "queue")).contains("pause").doesNotContain("migrate");
        assertThat(unfit("-u", "amqp://mq", "queue", "create"))
                .contains("--address")
                .doesNotContain("--type");
        assertThat(unfit("-u", "activemq://mq", "send")).contains("--exchange", "--vhost");
        assertThat(unfit("-u", "mem:")).contains("shovel");
        assertThat(unfit("--context", "typo")).isEmpty();
    }

    /** The table in the docs is itself tested against the brokers. */
    @ParameterizedTest
    @CsvSource({
        "1, amqp://mq",
        "2, activemq://mq",
        "3, artemis://mq",
        "4, ibmmq://mq/QM",
        "5, jms:x",
        "6, stomp://mq",
        "7, ajax+http://mq",
        "9, ignite://mq",
        "10, mqtt://mq"
    })
    void completionOffersWhatTheTableOfBrokersSays(int column, String url) throws IOException {
        List<String> hidden = unfit("-u", url);
        Set<String> working = new HashSet<>();
        Set<String> lacking = new HashSet<>();
        for (String row : Files.readAllLines(Path.of("../docs/brokers.md"))) {
            String[] cells = row.substring(Math.min(1, row.length())).split("\\|", -1);
            if (row.startsWith("| `") && cells.length > 11) {
                Pattern.compile("`([a-z-]+)")
                        .matcher(cells[0])
                        .results()
                        .forEach(command ->
                                (cells[column].strip().equals("no") ? lacking : working).add(command.group(1)));
            }
        }
        // The table tries these on queues, and they also work on topics or on files.
        lacking.removeAll(List.of(
                "receive", "expect", "replay", "request", "reply", "dump", "move", "topic", "route", "topology"));
        lacking.removeAll(working);

        assertThat(hidden).doesNotContainAnyElementsOf(working).containsAll(lacking);
    }

    @Test
    void theEmbeddedBrokerTakesTheOptionsForStreamsAndDelays() {
        String script = """
    queue create log --type stream
    send log first
    send log second
    exchange create later --type x-delayed-message --arg x-delayed-type=fanout
    bind later log
    send -e later third --delay 1h
    peek log --offset 1
    """;

        assertThat(Cli.in(home)
                        .on("mem:")
                        .withInput(new ByteArrayInputStream(script.getBytes(UTF_8)))
                        .ok("run", "-")
                        .lines())
                .containsExactly("second");
        assertThat(unfit("-u", "local", "move")).doesNotContain("--offset", "--delay");
    }

    @Test
    void inAScriptAnotherToolsWordIsNoTypoForABuiltin() {
        Cli.in(home)
                .withInput(new ByteArrayInputStream("get orders".getBytes(UTF_8)))
                .run("run", "-")
                .assertFailed(2, "'receive'");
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
        "peek q --limit 1, '--count'",
        "purge --help, 'queue purge'",
        "set_user_tags a b, 'user tags'",
        "clear_permissions a, 'permission delete'",
        "list_user_topic_permissions a, 'topic-permission list'",
        "close_all_user_connections a, 'connection close'",
        "feature_flags list, 'feature list'",
        "queue create name=a durable=true, mqsh queue create QUEUE",
        "queue bind a to b, 'bind'",
        "amqp-declare-queue -q a, 'queue create'",
        "consumer --destination queue://a, 'receive'",
        "queue stat, 'queue list'",
        "peek --queue a, mqsh peek QUEUE",
        "mosquitto_sub -t a, 'subscribe'",
        "send -h localhost orders x, -u amqp://",
        "subscribe -t a/b, topic://NAME",
        "-P -b host, 'send'",
        "stream view a, 'peek'",
        "queue create a --durable, created durable",
        "queue delete a -f, '--force'",
        "wait orders --empty, Put --queue before",
        "route -e shop order.placed, --key",
        "tap -e shop, mqsh tap EXCHANGE",
        "send topic://a x --qos 0, --transient",
        "send topic://a x -r, '--retain'",
        "dead-letters orders, Choose one of: list"
    })
    void aMistakeGetsASuggestion(String line, String suggestion) {
        Cli.in(home).run(line.split(" ")).assertFailed(2, suggestion);
    }
}
