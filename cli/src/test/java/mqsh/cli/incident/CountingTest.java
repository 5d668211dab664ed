package mqsh.cli.incident;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;

class CountingTest extends OnOneBroker {
    private Outcome count(String queue, String expression, String... options) {
        return mqsh().run(Stream.concat(Stream.of("peek", queue, "-o", "json", "--by", expression), Stream.of(options))
                .toArray(String[]::new));
    }

    @Test
    void valuesKeepTheirTypesAndAreEqualAsInJq() {
        String queue = queueHolding(
                "{\"v\":1}",
                "{\"v\":\"1\"}",
                "{\"v\":1.0}",
                "{\"v\":{\"a\":1,\"b\":2}}",
                "{\"v\":{\"b\":2,\"a\":1}}",
                "{\"v\":1e0}",
                "{\"v\":9007199254740993}",
                "{\"v\":9007199254740992}",
                "no JSON");

        assertThat(count(queue, ".json.v").assertOk().out().strip()).isEqualTo("""
                [{"value":1,"messages":3},{"value":{"a":1,"b":2},"messages":2},{"value":null,"messages":1},\
                {"value":9007199254740992,"messages":1},{"value":9007199254740993,"messages":1},{"value":"1","messages":1}]""");
    }

    @Test
    void aMessageCountsOnceForEachOfItsValues() {
        String queue = queueHolding("[\"a\",\"b\",\"a\"]", "[\"b\"]", "[]");

        Outcome counted = count(queue, ".json[]").assertOk();

        assertThat(rows(counted, "value", "messages")).containsExactly("b|2", "a|1");
        assertThat(counted.err()).contains("Counted 3 messages", "no value for 1 message");
    }

    @Test
    void aFilterAndACountNarrowIt() {
        assertThat(rows(count(queueOf(30), ".json % 2", "--where", ".json > 10", "-n", "3"), "value", "messages"))
                .containsExactly("1|2", "0|1");
    }

    @Test
    void aCountThatMissesMessagesSaysSoAndFails() {
        Outcome counted =
                count(queueHolding("{\"a\":1}", "[1]"), ".json.a").assertFailed(2, "partial", "fails on 1 message");

        assertThat(rows(counted, "value", "messages")).containsExactly("1|1");
    }

    @Test
    void aQueueDeeperThanALookGivesAPartialCount() {
        String queue = queueOf(ReadRequest.MAX_HELD);
        assertThat(rows(count(queue, ".queue").assertOk(), "messages")).containsExactly("50000");
        put(queue, "one more");

        assertThat(rows(count(queue, ".queue").assertFailed(6, "partial"), "messages"))
                .containsExactly("50000");
        mqsh().ok("wait", "--queue", queue, "--messages", "50001");
    }

    @Test
    void deadLettersAreCountedToo() {
        String errors = newQueue();
        put(errors, "{\"tenant\":\"a\"}", "rbs2-source-queue=one");
        put(errors, "{\"tenant\":\"b\"}", "rbs2-source-queue=two");

        assertThat(mqsh().ok("dead-letters", "list", errors, "--origin", "two", "--by", ".json.tenant")
                        .lines())
                .containsExactly("VALUE  MESSAGES", "b             1");
    }

    @Test
    void mistakesAreRefusedBeforeAnythingIsRead() {
        String queue = queueOf(1);
        count(queue, ".tenant").assertFailed(2, ".json.tenant");
        count(queue, ".json = 1").assertFailed(2);
        mqsh().run("peek", queue, "--by", ".json", "--format", "x").assertFailed(2, "--format and --by");

        assertThat(only(queue).path("redelivered").asBoolean()).isFalse();
    }
}
