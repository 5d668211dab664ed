package mqsh.cli.incident;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest extends OnOneBroker {
    private static final String TYPED = """
            {"exchange":"","routing_key":"k","properties":{"delivery_mode":2,"priority":3,"timestamp":1700000000,"type":"t"},\
            "headers":{"n":1,"price":1.5,"raw":"AP8=","hops":[{"at":1700000000},{"at":7}],"big":9007199254740993,"f":0.1},\
            "header_types":{"n":"int","raw":"bytes","hops":[{"at":"timestamp"},{"at":"short"}],"f":"float"},\
            "body":"{ \\"id\\" : 12345678901234567890123,\\n \\"p\\": 19.90, \\"s\\": \\"\\\\u00e9\\", \\"cur\\": \\"EURO\\" }"}""";

    private Outcome moveWith(String from, String to, String transform, String... options) {
        return mqsh().run(Stream.concat(Stream.of("move", from, to, "--transform", transform), Stream.of(options))
                .toArray(String[]::new));
    }

    private JsonNode transformed(String message, String transform) {
        String to = newQueue();
        mqsh().withInput(message).ok("replay", "-", to, "--transform", transform);
        return only(to);
    }

    @Test
    void whatIsNotTouchedKeepsItsBytesAndTypes() throws IOException {
        JsonNode before = JSON.readTree(TYPED);

        JsonNode after = transformed(TYPED, ".json.cur = \"EUR\"");

        assertThat(after.path("body").asText())
                .isEqualTo(before.path("body").asText().replace("EURO", "EUR"));
        for (String field : List.of("properties", "headers", "header_types")) {
            assertThat(after.path(field)).hasToString(before.path(field).toString());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            .headers.n += 1;                        /n;         2;                int
            .headers.n = 5000000000;                /n;         5000000000;       ``
            .headers.n = "5";                       /n;         "5";              ``
            .headers.price = 2;                     /price;     2.0;              double
            .headers.new = 1;                       /new;       1;                ``
            .headers.copy = .headers.raw;           /copy;      "AP8=";           bytes
            .headers.copy = .headers.n;             /copy;      1;                int
            .headers.raw = ("hi" | @base64);        /raw;       "aGk=";           bytes
            del(.headers.hops[0]);                  /hops/0/at; 7;                short
            .headers.hops[1].at = 8;                /hops/0/at; 1700000000;       timestamp
            .header_types.n = "short";              /n;         1;                short
            del(.header_types.n);                   /n;         1;                ``
            .headers.m = 2 | .header_types.m="int"; /m;         2;                int
            .headers.big += 1;                      /big;       9007199254740994; ``
            del(.headers.n);                        /n;         ``;               ``
            """)
    void aChangedHeaderHasTheTypeThatOneExpects(String transform, String path, String value, String type)
            throws IOException {
        JsonNode after = transformed(TYPED, transform);

        assertThat(after.path("headers").at(path)).hasToString(value);
        assertThat(after.path("header_types").at(path).asText()).isEqualTo(type);
        assertThat(after.at("/header_types/f").asText()).isEqualTo("float");
        assertThat(after.path("body")).isEqualTo(JSON.readTree(TYPED).path("body"));
    }

    @Test
    void propertiesAreSetAndRemoved() {
        assertThat(transformed(TYPED, "del(.properties.type) | .properties.priority += 1 | .properties.app_id = \"a\"")
                        .path("properties"))
                .hasToString("{\"delivery_mode\":2,\"priority\":4,\"timestamp\":1700000000,\"app_id\":\"a\"}");
    }

    @Test
    void whatJsonCannotSayOfThePropertiesSurvivesAChange() {
        // A correlation id of the bytes FF FE.
        JsonNode after = transformed("{\"properties_base64\":\"BAAC//4=\",\"body\":\"x\"}", ".headers.a = true");

        MessageProperties properties = MessageProperties.decode(
                Base64.getDecoder().decode(after.path("properties_base64").asText()));
        assertThat(properties.get(Property.CORRELATION_ID)).hasToString("0xfffe");
        assertThat(properties.headers().flag("a")).isTrue();
    }

    @Test
    void aPackedBodyIsPackedAgainAndAnUnreadableOneCanHaveItsHeadersChanged() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write("{\"a\": 1, \"b\": 2}".getBytes(UTF_8));
        }
        String message = "{\"properties\":{\"content_encoding\":\"gzip\"},\"body_base64\":\"%s\"}";
        String whole = Base64.getEncoder().encodeToString(packed.toByteArray());
        String cutShort = whole.substring(0, 20);

        byte[] changed = transformed(message.formatted(whole), ".json.a = 3")
                .path("body_base64")
                .binaryValue();

        assertThat(new GZIPInputStream(new ByteArrayInputStream(changed))).hasContent("{\"a\": 3, \"b\": 2}");
        byte[] asText = transformed(message.formatted(whole), ".body |= ascii_upcase")
                .path("body_base64")
                .binaryValue();
        assertThat(new GZIPInputStream(new ByteArrayInputStream(asText))).hasContent("{\"A\": 1, \"B\": 2}");
        for (String body : List.of(whole, cutShort)) {
            assertThat(transformed(message.formatted(body), ".headers.a = 1")
                            .path("body_base64")
                            .asText())
                    .isEqualTo(body);
        }
    }

    /** Each body is a = 1 beside b = the byte FF, which JSON has no type for. */
    @ParameterizedTest
    @CsvSource({
        "application/msgpack, '', 82a16101a162c401ff, 82a16102a162c401ff",
        "application/cbor, '', a2616101616241ff, a2616102616241ff",
        "application/x-protobuf, m.proto, 08011201ff, 08021201ff",
        "avro/binary, m.avsc, 0202ff, 0402ff"
    })
    void anEncodedBodyIsEncodedAgain(String type, String schema, String before, String after) throws IOException {
        Files.writeString(home.resolve("m.proto"), "syntax = \"proto3\"; message M { int32 a = 1; bytes b = 2; }");
        Files.writeString(home.resolve("m.avsc"), """
                {"type":"record","name":"M","fields":[{"name":"a","type":"int"},{"name":"b","type":"bytes"}]}""");
        String from = newQueue();
        String to = newQueue();
        String options = schema.isEmpty() ? "" : " --schema " + schema;
        mqsh().withInput(HexFormat.of().parseHex(before)).ok("send", from, "--content-type", type);

        mqsh().ok(("copy " + from + " " + to + " --transform .json.a+=1" + options).split(" ", -1));
        mqsh().atTerminal()
                .with("EDITOR", "sed -i.old 's/\"a\": 1/\"a\": 2/'")
                .ok(("move " + from + " " + to + " --edit" + options).split(" ", -1));

        assertThat(HexFormat.of()
                        .formatHex(
                                mqsh().ok("receive", to, "--all", "-o", "raw").bytes()))
                .isEqualTo(after + after);
    }

    @Test
    void aMessageThatTheTransformFailsOnStaysAndTheOthersGo() {
        String from = queueHolding("{\"n\":1}", "{\"n\":\"two\"}", "no JSON", "{\"n\":4}");
        String to = newQueue();

        moveWith(from, to, ".json.n += 1")
                .assertFailed(2, "left 2 messages on which --transform fails", "cannot be added");

        assertThat(drain(to)).containsExactly("{\"n\":2}", "{\"n\":5}");
        assertThat(drain(from)).containsExactly("{\"n\":\"two\"}", "no JSON");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "empty",
                "null",
                ".json",
                ".json.n == 1",
                "{}",
                "[.]",
                "., .",
                "error(\"no\")",
                ". | .n = 2",
                "del(.body, .json)",
                ".body = 1",
                ".headers = 1",
                ".properties |= {nope: 1}",
                ".properties.priority = 999",
                ".routing_key = 1",
                ".json.n = 2 | .body = \"x\"",
                ".headers[\"n\" * 300] = 1",
                ".headers.n = 1e30",
                ".json = .json.missing",
                ".properties_base64 = \"AAA=\""
            })
    void whatYieldsNoMessageMovesNothing(String transform) {
        String from = queueHolding("{\"n\":1}");
        String to = newQueue();

        moveWith(from, to, transform).assertFailed(2, "left 1 message");

        assertThat(drain(to)).isEmpty();
        assertThat(drain(from)).containsExactly("{\"n\":1}");
    }

    @Test
    void aResultThatIsBuiltAnewDoesNotDropThePropertiesUnasked() {
        String from = newQueue();
        String to = newQueue();
        mqsh().ok("send", from, "1", "--message-id", "m");

        moveWith(from, to, "{json: 2}").assertFailed(2, "no .properties");
        moveWith(from, to, "{json: 2, properties: {}}").assertOk();

        assertThat(drain(to)).containsExactly("2");
    }

    @Test
    void aDryRunFindsThatAnExchangeIsMissing() {
        mqsh().run("move", queueOf(1), "-e", "amq.drect", "--dry-run").assertFailed(4, "amq.direct");
    }

    @Test
    void selectLeavesTheOthersWithoutFailingAndOnlyChangedOnesAreCounted() {
        String from = queueOf(6);
        String to = newQueue();

        Outcome moved = moveWith(from, to, "select(.json % 2 == 0) | .json *= 10", "-n", "2", "-o", "json")
                .assertOk();

        assertThat(moved.json()).hasToString("{\"moved\":2,\"confirmed\":true,\"left\":2}");
        assertThat(drain(to)).containsExactly("20", "40");
        assertThat(drain(from)).containsExactly("1", "3", "5", "6");
    }

    @Test
    void aChangedKeyRoutesOnlyThroughAnExchange() {
        String from = queueOf(2);
        String to = newQueue();
        mqsh().ok("bind", "amq.direct", to, "-k", "mended");

        mqsh().ok("move", from, "-e", "amq.direct", "-n", "1", "--transform", ".routing_key = \"mended\"");

        assertThat(moveWith(from, to, ".routing_key = \"x\"").assertOk().err()).contains("has no effect");
        assertThat(drain(to)).containsExactly("1", "2");
    }

    @Test
    void whatCouldNotBeChangedFromAPipeIsSaved() throws IOException {
        String to = newQueue();
        String stays = "{\"body\":\"no JSON\"}";

        Outcome replayed = mqsh().withInput("{\"body\":\"1\"}\n" + stays + "\n{\"body\":\"3\"}\n")
                .run("replay", "-", to, "--where", ".json != 3", "--transform", ".json += 1")
                .assertFailed(2, "left 1 message", "line 2");

        assertThat(saved(replayed)).containsExactly(stays);
        assertThat(saved(mqsh().withInput(stays + "\n").ok("replay", "-", to, "--dry-run")))
                .containsExactly(stays);
        assertThat(drain(to)).containsExactly("2");
    }

    private static List<String> saved(Outcome replayed) throws IOException {
        Matcher saved = Pattern.compile("saved in (\\S+\\.jsonl)").matcher(replayed.err());
        assertThat(saved.find()).as(replayed.err()).isTrue();
        return Files.readAllLines(Path.of(saved.group(1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"move FROM TO", "copy FROM TO", "replay FROM.jsonl TO", "dead-letters retry FROM --to TO"})
    void aDryRunShowsBeforeAndAfterAndChangesNothing(String command) {
        String from = queueHolding("{\"n\": 1}");
        String to = newName();
        mqsh().ok("dump", from, from + ".jsonl");
        String line = command.replace("FROM", from).replace("TO", to)
                + " --dry-run --transform .json.n=2|.headers[\"a-b\"]=1";

        mqsh().run(line.split(" ", -1)).assertFailed(4, to);
        Outcome text = mqsh().ok((line + " --create").split(" ", -1));
        JsonNode json = mqsh().ok((line + " --create -o json").split(" ", -1)).json();

        assertThat(text.lines())
                .containsExactly(
                        "#1 to queue '" + to + "'",
                        "+ .headers[\"a-b\"]: 1",
                        "- .json: {\"n\":1}",
                        "+ .json: {\"n\":2}");
        assertThat(text.err()).contains("Would", "1 message");
        assertThat(List.of(
                        json.at("/before/body").asText(), json.at("/after/body").asText()))
                .containsExactly("{\"n\": 1}", "{\"n\": 2}");
        mqsh().run("queue", "show", to).assertFailed(4);
        assertThat(drain(from)).containsExactly("{\"n\": 1}");
    }

    @Test
    void aReadOnlyContextMayRehearse() {
        String from = queueOf(2);
        String to = newQueue();
        mqsh().ok("context", "add", "watching", broker.amqpUrl(), "--api", broker.apiUrl(), "--read-only");

        assertThat(mqsh().ok("--context", "watching", "move", from, to, "--dry-run", "-o", "json")
                        .json())
                .hasToString("{\"moved\":2,\"dry_run\":true}");
        mqsh().run("--context", "watching", "move", from, to).assertFailed(6, "read-only");
    }

    @Test
    void aRetrysTransformSeesTheCauseAndItsResultLosesIt() {
        String errors = newQueue();
        String work = newQueue();
        put(errors, "{}", "rbs2-source-queue=" + work, "rbs2-error-details=why");

        mqsh().ok("dead-letters", "retry", errors, "--transform", ".json.was = .headers[\"rbs2-error-details\"]");

        JsonNode retried = only(work);
        assertThat(retried.path("body").asText()).isEqualTo("{\"was\":\"why\"}");
        assertThat(retried.path("headers")).isEmpty();
    }

    @Test
    void theEditorChangesOneMessage() throws IOException {
        String from = newQueue();
        String to = newQueue();
        mqsh().withInput(TYPED + "\n" + TYPED).ok("replay", "-", from);

        mqsh().atTerminal()
                .with("EDITOR", "sed -i.old -e s/EURO/EUR/ -e 's/\"n\": 1/\"n\": 2/'")
                .ok("move", from, to, "--edit");

        JsonNode expected = JSON.readTree(TYPED.replace("EURO", "EUR").replace("\"n\":1", "\"n\":2"));
        JsonNode moved = only(to);
        for (String field : List.of("properties", "headers", "header_types", "body")) {
            assertThat(moved.path(field)).hasToString(expected.path(field).toString());
        }
        assertThat(only(from).path("redelivered").asBoolean()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            true;                  6; saved no change
            false;                 6; status 1
            cp /dev/null;          6; saved no change
            echo '{' >;            2; your text is kept
            echo '{"id": 1}' >;    2; which no message has
            """)
    void anEditThatIsGivenUpOrFaultyLeavesTheMessage(String editor, int status, String said) {
        String from = queueOf(1);
        String to = newQueue();

        mqsh().atTerminal()
                .with("EDITOR", editor)
                .run("move", from, to, "--edit")
                .assertFailed(status, said);

        assertThat(drain(to)).isEmpty();
        assertThat(drain(from)).containsExactly("1");
    }

    @Test
    void anEditIsNotSentWhenTheBrokerHasTakenTheMessageBack() throws Exception {
        String from = queueOf(1);
        String to = newQueue();
        Path open = home.resolve("open");
        Cli editing = mqsh().atTerminal()
                .with("EDITOR", "touch open; while [ -e open ]; do sleep 0.05; done; echo '{\"body\":\"2\"}' >");

        try (Cli.Running move = editing.start("move", from, to, "--edit")) {
            await().atMost(Cli.PATIENCE).until(() -> Files.exists(open));
            mqsh().ok("fault", "drop");
            mqsh().ok("wait", "--queue", from, "--messages", "1");
            Files.delete(open);

            move.finish().assertFailed(5, "Nothing was sent");
        }
        assertThat(drain(to)).isEmpty();
        assertThat(drain(from)).containsExactly("1");
    }

    @Test
    void mistakesAreRefusedBeforeAnythingIsRead() {
        String from = queueOf(1);
        String to = newQueue();
        moveWith(from, to, ".id = 1").assertFailed(2, ".json.id");
        moveWith(from, to, ".json.id =").assertFailed(2, "not a jq expression");
        moveWith(from, to, "").assertFailed(2, "empty");
        mqsh().run("move", from, to, "--edit").assertFailed(2, "terminal");
        mqsh().atTerminal().run("move", from, to, "--edit", "-n", "2").assertFailed(2, "one message");
        mqsh().atTerminal().run("move", from, to, "--edit", "--transform", ".").assertFailed(2, "one of them");

        assertThat(only(from).path("redelivered").asBoolean()).isFalse();
    }
}
