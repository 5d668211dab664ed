package mqsh.cli.command.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the commands do with bodies that are not plain JSON. */
class BodiesTest extends OnEmbedded {
    private static final String[] ORDER = {"--schema", "order.proto", "--schema-type", "Order"};

    @BeforeEach
    void prepare() throws IOException {
        Files.writeString(home.resolve("order.proto"), """
                syntax = "proto3";
                message Order { int64 id = 1; }
                message Receipt { string text = 1; }
                """);
        mqsh.ok("queue", "create", "q");
    }

    private static String[] withSchema(String... line) {
        return Stream.concat(Stream.of(line), Stream.of(ORDER)).toArray(String[]::new);
    }

    private void sendHex(String hex, String... options) {
        mqsh.withInput(HexFormat.of().parseHex(hex))
                .ok(Stream.concat(Stream.of("send", "q"), Stream.of(options)).toArray(String[]::new));
    }

    private int depth() {
        return mqsh.ok("dump", "q").lines().size();
    }

    @Test
    void aSchemaEncodesAndDecodesAndADumpKeepsTheBytes() {
        mqsh.ok(withSchema("send", "q", "--template", "{\"id\": {{seq}}}", "-n", "2"));

        assertThat(mqsh.ok(withSchema("peek", "q")).lines()).containsExactly("{\"id\":1}", "{\"id\":2}");
        assertThat(mqsh.ok(withSchema("peek", "q", "-o", "raw")).bytes()).containsExactly(8, 1, 8, 2);
        assertThat(mqsh.ok(withSchema("peek", "q", "-n", "1", "-o", "text")).out())
                .contains("Protobuf Order", "application/x-protobuf", "\"id\": 1");
        Outcome dump = mqsh.ok(withSchema("dump", "q", "--where", ".json.id == 2"));
        assertThat(dump.json().path("body").asText()).isEqualTo("\b\2");
        assertThat(dump.json().has("json")).isFalse();
        Outcome shown = mqsh.ok(withSchema("receive", "q", "-o", "json"));
        assertThat(shown.json().at("/json/id").asInt()).isEqualTo(1);
        mqsh.withInput(shown.bytes()).ok("replay", "-");
        assertThat(mqsh.ok("peek", "q", "-o", "raw").bytes()).containsExactly(8, 2, 8, 1);
    }

    @Test
    void aBodyThatDoesNotDecodeIsReportedAndStays() {
        sendHex("ff");
        sendHex("0802");

        mqsh.run(withSchema("receive", "q")).assertFailed(2, "does not decode as Protobuf Order", "not taken");
        mqsh.run(withSchema("receive", "q", "-o", "json")).assertFailed(2, "does not decode");
        mqsh.run(withSchema("receive", "q", "--format", "{{.json.id}}")).assertFailed(2, "does not decode");
        mqsh.atTerminal().run(withSchema("receive", "q")).assertFailed(2, "does not decode");
        assertThat(mqsh.atTerminal().ok(withSchema("peek", "q")).out())
                .contains("does not decode", " ff ", "\"id\": 2");
        assertThat(mqsh.run(withSchema("expect", "q", "--none", "--where", ".json.id == 9", "-t", "10ms"))
                        .status())
                .isNotZero();
        assertThat(depth()).isEqualTo(2);

        Outcome filtered = mqsh.run(withSchema("receive", "q", "--all", "--where", ".json.id != 1"));
        assertThat(filtered.lines()).containsExactly("{\"id\":2}");
        assertThat(filtered.err()).contains("does not decode");
        assertThat(mqsh.ok(withSchema("peek", "q", "--where", "try (.json | true)"))
                        .out())
                .isEmpty();
        assertThat(mqsh.ok("receive", "q", "-o", "raw").bytes()).containsExactly(-1);
    }

    @Test
    void aRequestAndItsAnswerHaveTheirOwnTypes() {
        try (Cli.Running service = mqsh.start(withSchema(
                "reply", "q", "--answer-type", "Receipt", "--template", "{\"text\": \"got {{.json.id}}\"}"))) {
            service.awaitListening();

            assertThat(mqsh.ok(withSchema("request", "q", "{\"id\": 7}", "--answer-type", "Receipt", "-t", "60s"))
                            .lines())
                    .containsExactly("{\"text\":\"got 7\"}");
        }
    }

    @Test
    void aCommandDecodesEachBodyOnce() throws IOException {
        mqsh.ok("send", "q", "id=1", "--content-type", "text/$(x)");
        mqsh.ok("send", "q", "other");
        String decoder = "echo \"$MQSH_CONTENT_TYPE\" >>runs; sed -n 's/id=\\(.*\\)/{\"id\": \\1}/p' | grep id";

        Outcome taken = mqsh.run(
                "receive", "q", "--all", "--decode", decoder, "-w", ".json.id != 2", "--format", "{{.json.id}}");

        assertThat(taken.lines()).containsExactly("1");
        assertThat(taken.err()).contains("status 1");
        assertThat(Files.readAllLines(home.resolve("runs"))).containsExactly("text/$(x)", "");
        mqsh.run("receive", "q", "--decode", "exit 127").assertFailed(2, "cannot find or run");
        mqsh.run("receive", "q", "--decode", "cat /dev/zero").assertFailed(2, "64 MiB");
        assertThat(mqsh.ok("receive", "q", "--decode", "tr a-z A-Z", "-w", ".body == \"OTHER\"")
                        .lines())
                .containsExactly("OTHER");
    }

    @Test
    void textIsSentAndReadInAnotherCharset() {
        mqsh.ok("send", "q", "café €", "--charset", "windows-1252");
        sendHex("c8c9");

        assertThat(mqsh.ok("peek", "q", "-n", "1", "-o", "raw").bytes())
                .asHexString()
                .isEqualTo("636166E92080");
        assertThat(mqsh.ok("peek", "q", "-n", "1", "-o", "text").out()).contains("café €");
        assertThat(mqsh.ok("receive", "q", "--format", "{{.body}}").lines()).containsExactly("café €");
        mqsh.run("receive", "q", "--charset", "ascii").assertFailed(2, "not text in US-ASCII");
        assertThat(mqsh.ok("receive", "q", "--charset", "IBM037").lines()).containsExactly("HI");
        mqsh.run("send", "q", "€", "--charset", "latin1").assertFailed(2, "has no '€'");
        mqsh.run("send", "q", "x", "--charset", "klingon").assertFailed(2, "klingon");
        mqsh.withInput(new byte[] {-23}).run("send", "q", "--charset", "latin1").assertFailed(2, "leave out --charset");
        assertThat(depth()).isZero();
    }

    @Test
    void xpathFiltersFormatsAndCounts() {
        for (String id : List.of("a", "b", "b")) {
            mqsh.ok("send", "q", "<order xmlns='urn:shop'><id>" + id + "</id></order>");
        }

        assertThat(mqsh.ok("peek", "q", "--by", "xpath(\"/order/id\")", "-o", "json")
                        .json()
                        .toString())
                .isEqualTo("[{\"value\":\"b\",\"messages\":2},{\"value\":\"a\",\"messages\":1}]");
        assertThat(mqsh.ok(
                                "receive",
                                "q",
                                "-a",
                                "-w",
                                "xpath(\"/order/id\") == \"b\"",
                                "--format",
                                "{{xpath(\"//id\")}}")
                        .lines())
                .containsExactly("b", "b");
        assertThat(mqsh.ok("peek", "q", "-o", "text").out())
                .endsWith("<order xmlns='urn:shop'>\n  <id>a</id>\n</order>\n");
    }

    @Test
    void aTerminalShowsDatesAndLines() {
        mqsh.withInput("""
                {"body":"x","headers":{"trace":"Boom\\u001b[2J\\r\\n\\tat a.B\\n","x-death":[{"queue":"a","time":1798843918},{"queue":"b"}]},\
                "header_types":{"x-death":[{"time":"timestamp"}]}}""").ok("replay", "-", "q");

        assertThat(mqsh.ok("peek", "q", "-o", "text").out()).endsWith("""
                  trace:
                    Boom\\u001b[2J
                      at a.B
                  x-death:
                    {queue=a, time=2027-01-01T22:51:58Z}
                    {queue=b}
                x
                """);
    }
}
