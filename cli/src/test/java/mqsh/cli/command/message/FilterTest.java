package mqsh.cli.command.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterTest extends OnEmbedded {
    private void fill(String... bodies) {
        mqsh.withInput(String.join("\n", bodies)).ok("send", "q", "--lines", "--create");
    }

    private List<String> left() {
        return mqsh.ok("peek", "q", "--all").lines();
    }

    @Test
    void aLongIdTakesOneMessage() {
        fill("{\"id\":1234567890123456789}", "{\"id\":1234567890123456790}", "{\"id\":1234567890123456791}");

        assertThat(mqsh.ok("dump", "q", "--take", "--where", ".json.id == 1234567890123456791")
                        .lines())
                .hasSize(1);

        assertThat(mqsh.ok("peek", "q", "--format", "{{.json.id}}").lines())
                .containsExactly("1234567890123456789", "1234567890123456790");
    }

    @Test
    void headersAreExactToo() {
        mqsh.ok("send", "q", "a", "--create", "-H", "id:long=9007199254740992");
        mqsh.ok("send", "q", "b", "-H", "id:long=9007199254740993", "-H", "price:decimal=1.50");

        assertThat(mqsh.ok("receive", "q", "--all", "-w", ".headers.id == 9007199254740993", "--format", "{{.headers}}")
                        .lines())
                .containsExactly("{\"id\":9007199254740993,\"price\":1.50}");
        mqsh.run("send", "q", "c", "-H", "ids:json=[123456789012345678901234567890]")
                .assertFailed(2, "too long");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dump q --take",
                "receive q",
                "peek q",
                "subscribe q",
                "move q other",
                "copy q other",
                "reply q x",
                "request q x",
                "tap amq.topic",
                "replay - q",
                "expect q",
                "expect q --none",
                "dead-letters list q",
                "dead-letters retry q"
            })
    void anAssignmentIsRefusedByEveryCommand(String command) {
        fill("{\"id\":1}");
        List<String> words = new ArrayList<>(List.of(command.split(" ")));
        words.addAll(List.of("--where", ".json.id = 4242"));

        mqsh.run(words.toArray(String[]::new)).assertFailed(2, "did you mean ==?");

        assertThat(mqsh.ok("dump", "q").jsonLines())
                .singleElement()
                .matches(one -> !one.get("redelivered").asBoolean());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            .json.a == 1 and (.json.b = 2)          => did you mean ==?
            select(.json.a |= 1)                    => did you mean ==?
            .json.a += 1                            => did you mean ==?
            .json.a //= 1                           => did you mean ==?
            def f: .a = 1; false and f              => did you mean ==?
            "\\(.json.a = 1)" == "x"                => did you mean ==?
            .headers.error-type == "x"              => .headers["error-type"] == "x"
            .headers | .x-b3-traceid                => .headers | .["x-b3-traceid"]
            .headers.x-death[0].count > 1           => .headers["x-death"][0].count > 1
            .properties.content-type == "x"         => .properties.content_type == "x"
            .id != 42                               => .json.id
            .body != "" and (.header.a | not)       => no message has the field .header
            false and .json.status == failed        => double quotes
            try $nothing catch true                 => $nothing is not defined
            ``                                      => is not a jq expression
            .body | test("(")                       => not a regular expression
            "a" * 60 + "!" | test("^(a|aa)+\\\\1$")  => more than 5 s
            .body | @base65                         => @base65/0 does not exist
            .properties.correlationId != "x"        => correlation_id
            .json.id == 1 && true                   => the operators are and, or
            .json.id ==                             => ends too early
            def f: f; f                             => deeper than 1,000 calls
            try (def f: [f]; f) catch true          => deeper than 1,000 calls
            [range(infinite)]                       => 2,000,000 values
            range(1e18) < 0                         => 2,000,000 values
            last(range(1e18) | empty)               => 50,000,000 steps
            "x" * 1e10                              => 134,217,728 characters
            """)
    void aFaultyOrRunawayFilterTakesNothing(String filter, String advice) {
        fill("{\"id\":1}");

        mqsh.run("dump", "q", "--take", "--where", filter).assertFailed(2, advice);

        assertThat(left()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".body == \"a=b\" or .json.n-1 == 1",
                ".json.n >= 2 # n = 2",
                ".json.n-.json.n == 0",
                "[limit(1; recurse(.json?; . != null))] | length == 1",
                ".json.n | until(. > 200; . + 1) == 201"
            })
    void whatOnlyLooksFaultyWorks(String filter) {
        fill("{\"n\":2}");

        assertThat(mqsh.ok("peek", "q", "--where", filter).lines()).hasSize(1);
    }

    @Test
    void aQueueOfMixedMessagesIsFilteredAndWhatTheFilterFailsOnStays() {
        fill("plain text", "{\"other\":1}", "[1]", "{\"id\":7}", "{\"id\":8}");

        Outcome taken = mqsh.ok("receive", "q", "--all", "--where", ".json.id == 7");
        assertThat(taken.lines()).containsExactly("{\"id\":7}");
        assertThat(taken.err()).containsOnlyOnce("Cannot index array");

        assertThat(mqsh.ok("receive", "q", "--all", "--where", "true, error(\"no\")")
                        .lines())
                .isEmpty();
        assertThat(mqsh.ok("peek", "q", "--where", "(.json.id == 8)?").err()).doesNotContain("does not apply");
        mqsh.ok("expect", "q", "--none", "--timeout", "100ms", "--where", "(.json.id == 7)?");
        assertThat(left()).containsExactly("plain text", "{\"other\":1}", "[1]", "{\"id\":8}");
    }

    @Test
    void aQuestionMarkHidesOnlyTheFailuresOfWhatItFollows() {
        fill("{\"id\":1}");

        assertThat(mqsh.ok("peek", "q", "-w", "(.json.id)? == 1 and (.json.name | test(\"x\"))")
                        .err())
                .contains("does not apply");
        assertThat(mqsh.ok(
                                "peek",
                                "q",
                                "--format",
                                "{{(first((1, 2, 3)?), (try error(\"x\") catch .), (\"éaé\" | gsub(\"é\"; \"-\")))}}")
                        .lines())
                .containsExactly("1 x -a-");
    }

    @Test
    void aFormatThatFailsStopsAtThatMessage() {
        fill("{\"id\":\"A\"}", "{\"id\":2}", "{\"id\":\"C\"}");

        Outcome outcome = mqsh.run("receive", "q", "--all", "--format", "{{(.json.id | ascii_downcase)}}")
                .assertFailed(2, "needs a string");

        assertThat(outcome.lines()).containsExactly("a");
        assertThat(left()).containsExactly("{\"id\":2}", "{\"id\":\"C\"}");
    }

    @ParameterizedTest
    @CsvSource({"3, '2,000,000 values'", "25, 64 MiB"})
    void aBodyThatUnpacksHugelyIsRefusedOnlyIfItIsRead(int millions, String limit) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write('[');
            for (int i = 0; i < millions; i++) {
                out.write("{},".repeat(1_000_000).getBytes(UTF_8));
            }
            out.write("{}]".getBytes(UTF_8));
        }
        mqsh.withInput(packed.toByteArray()).ok("send", "q", "--create", "-H", "kind=big");

        mqsh.run("receive", "q", "--where", ".json == null").assertFailed(2, limit);

        assertThat(mqsh.atTerminal().ok("peek", "q").bytes()).hasSizeLessThan(1 << 20);
        assertThat(mqsh.ok("receive", "q", "--where", ".headers.kind == \"big\"", "-o", "raw")
                        .bytes())
                .isEqualTo(packed.toByteArray());
    }
}
