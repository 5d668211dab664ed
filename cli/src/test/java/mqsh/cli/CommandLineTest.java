package mqsh.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** What is decided before any broker is asked, and what needs none but {@code mem:}. */
class CommandLineTest {
    @TempDir
    Path home;

    private Cli mqsh() {
        return Cli.in(home).on("mem:");
    }

    private Outcome script(String lines) {
        return mqsh().withInput(lines).run("-q", "run", "-");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            sned q                            | Did you mean 'send'?
            queue lsit                        | Did you mean 'list'?
            queue                             | needs one of: list
            send q x --priorty 1              | Did you mean '--priority'?
            send                              | no destination
            send q a b                        | unexpected argument 'b'
            send -e x a b                     | the only argument is the body
            send q x -k key                   | -k needs -e
            send queue:// x                   | has no name
            send q x -H broken                | name=value
            send q x -H n:int=five            | 'five' does not fit the type int
            send q x -H n:int=3000000000      | does not fit the type int
            send q x -H n:intt=5              | unknown type 'intt'
            send q x -H n:json={              | not JSON
            send q x --priority 256           | 0 to 255
            send q x --ttl 5                  | Give it a unit
            send q x --count 0                | at least 1
            send q x --rate 0                 | more than 0
            send q --file absent.txt          | cannot read absent.txt: no such file
            send q {{sequence}} --template    | A placeholder is one of
            send q {{.json}} --template       | there is none to read
            receive q --where ((              | not a jq expression
            receive q --all --count 2         | Give one of them
            receive q -o yaml                 | not an output format
            peek topic://news                 | no messages wait
            queue create q --arg x-max-length=many | does not fit the type long
            queue create q --arg message-ttl=5     | Did you mean 'x-message-ttl'?
            exchange create e --type topik    | Did you mean 'topic'?
            -u amqp://h --ca-file ca.pem send q x  | amqps://
            --url= send q x                   | --url is empty
            serve --amqp-port 70000           | 0 to 65535
            serve --user app                  | needs a password
            """)
    void badUsageGetsOneLineAndExitTwo(String line, String cause) {
        Outcome outcome = mqsh().run(line.split(" ")).assertFailed(2, cause);

        assertThat(outcome.err()).hasLineCount(1);
        assertThat(outcome.out()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "amqp://u:s3cret@",
                "amqp://u:s3cret@h:port",
                "amqp://u:s3cret/x@h",
                "amqp://u:s3cret%zz@h",
                "amqp://u:s3cret#@h",
                "u:s3cret@h",
                "amqp:u:s3cret@h",
                "ampq://u:s3cret@h",
                "amqp://u:s3cret@h:99999",
                "amqp://u:s3cret@h?hartbeat=1",
                "http://u:s3cret@h"
            })
    void aMalformedUrlNeverShowsItsPassword(String url) {
        assertThat(mqsh().run("-u", url, "send", "q", "x")
                        .assertFailed(2, "URL")
                        .err())
                .doesNotContain("s3cret");
    }

    @Test
    void aUrlInTheWrongPlaceDoesNotShowItsPassword() {
        assertThat(mqsh().run("amqp://u:s3cret@h", "send")
                        .assertFailed(2, "amqp://u@h")
                        .err())
                .doesNotContain("s3cret");
    }

    @Test
    void globalOptionsGoAnywhereAndBeatTheEnvironment() {
        Cli elsewhere = mqsh().on("unknown:").with("MQSH_API", "unknown:");

        for (String line :
                List.of("-u mem: -o json queue list", "queue -u mem: list -o json", "queue list --url=mem: -ojson")) {
            assertThat(elsewhere.ok(line.split(" ")).out()).isEqualTo("[]\n");
        }
        mqsh().on("").run("queue", "list").assertFailed(2, "MQSH_URL is set but empty");
    }

    @Test
    void aValueMayBeTheNameOfACommand() {
        assertThat(mqsh().ok("-u", "local", "local", "status", "-o", "json")
                        .json()
                        .get("running")
                        .asBoolean())
                .isFalse();
        assertThat(mqsh().ok(
                                "-q",
                                "--context",
                                "send",
                                "-u",
                                "mem:",
                                "--vhost",
                                "/",
                                "send",
                                "queue",
                                "list",
                                "--create",
                                "-o",
                                "json")
                        .json()
                        .path("sent")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void everyHelpPageHasExamples() {
        Commands commands = new Commands();
        for (String name : commands.names()) {
            assertThat(
                            name.equals("options")
                                    ? mqsh().ok("manual", name).out()
                                    : mqsh().ok(name, "--help").out())
                    .contains("Usage: mqsh " + name, "Examples:");
            for (String below :
                    new CommandLine(commands.type(name)).getSubcommands().keySet()) {
                assertThat(mqsh().ok(name, below, "-h").out()).contains("Usage: mqsh " + name, "Examples:");
            }
        }
        assertThat(mqsh().ok("--help").out()).contains("dead-letters", "mqsh options", "Examples:");
        assertThat(mqsh().ok("help", "options").out()).contains("--url", "--selector", "Exit status:");
    }

    @Test
    void helpLeavesBrokerSpecificOptionsToTheManual() {
        assertThat(mqsh().ok("dead-letters", "list", "--help").out())
                .contains("--reason", "mqsh manual dead-letters list")
                .doesNotContain("--url", "JMS", "Ignite", "--http-header", "--selector", "--remote");
        assertThat(mqsh().ok("manual", "dead-letters", "list").out())
                .contains("--reason", "--selector", "--remote")
                .doesNotContain("--url");
        assertThat(mqsh().ok("move", "--help").out()).contains("Create the queue");
        assertThat(mqsh().ok("manual", "move").out()).doesNotContain("JMS: create");
    }

    @Test
    void aBodyIsNeverInterpretedWithoutTemplate() {
        assertThat(script("send q '{{seq}} @file %s' --create\nreceive q")
                        .assertOk()
                        .out())
                .isEqualTo("{{seq}} @file %s\n");
    }

    @Test
    void aTerminalGetsJsonIndentedGzipUnpackedBinaryAsHexAndNoControlCharacters() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(home.resolve("packed")))) {
            out.write("{\"price\":1.50}".getBytes(UTF_8));
        }
        Files.write(home.resolve("binary"), new byte[] {0, (byte) 0xFF, 'A'});
        Files.writeString(home.resolve("hostile"), "\033]0;title\007\u009b2J");
        Files.writeString(
                home.resolve("script"),
                "send q -f packed --create\nsend q -f binary\nsend q -f hostile -H '\033[2J=\033[2J'\npeek q\npeek q -o json\nreceive q --all --format '{{.body}}'");

        String shown =
                mqsh().atTerminal().with("NO_COLOR", "1").ok("run", "script").out();

        assertThat(shown)
                .contains("{\n  \"price\": 1.50\n}", "00 ff 41", "\\u001b]0;title\\u0007")
                .doesNotContain("\033", "\007", "\u009b");
    }

    @Test
    void aFilterThatDoesNotApplyMatchesNothingAndSaysSoOnce() {
        Outcome outcome = script(
                        "send q '\"text\"' -n 2 --create\nsend q '{\"n\":1}'\npeek q --where '.json.n + 1 == 2'")
                .assertOk();

        assertThat(outcome.lines()).containsExactly("{\"n\":1}");
        assertThat(outcome.err()).containsOnlyOnce("does not apply");
        script("send q 1 --create\nreceive q --where '.body == failed'").assertFailed(2, "double quotes");
    }

    @Test
    void theTourShowsAllFourKindsOfExchangeWhateverBrokerIsChosen() {
        Outcome tour = mqsh().on("unknown:")
                .ok("run", Cli.launcher().resolveSibling("examples/tour.mqsh").toString());

        assertThat(tour.lines())
                .filteredOn(line -> line.contains(" -> "))
                .map(line -> line.replaceAll(" +|:.*", ""))
                .containsExactly(
                        "direct->cards",
                        "direct->transfers",
                        "fanout->email",
                        "fanout->sms",
                        "topic->europe",
                        "topic->audit",
                        "topic->audit",
                        "headers->pdf-invoices",
                        "headers->archive",
                        "headers->archive");
    }

    @Test
    void aLineInheritsNoOptionOfTheLineBefore() {
        Outcome outcome = script("""
                queue create a --arg x-max-length=5
                queue create b
                send a 1 -H first=1 --priority 3 --count 2 -o json
                send b 2 -H second=2
                -o json send b 3
                send b 4
                receive b -o json
                receive b --count 2 -o json
                receive a
                queue show b -o json
                """).assertOk();

        assertThat(outcome.lines()).hasSize(7);
        assertThat(outcome.lines().get(2)).contains("second").doesNotContain("first", "priority");
        assertThat(outcome.lines().get(4)).doesNotContain("first", "second");
        assertThat(outcome.lines().get(5)).isEqualTo("1");
        assertThat(outcome.lines().get(6)).doesNotContain("x-max-length");
        script("send a 1 --create\nsend c 1\n").assertFailed(4, "no queue 'c'");
        script("send a 1 --create\nqueue purge a --force\nsend a 1\nqueue purge a\n")
                .assertFailed(6, "--force");
    }
}
