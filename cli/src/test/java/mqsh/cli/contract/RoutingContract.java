package mqsh.cli.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;

/** For an AMQP broker: exchanges, bindings, and all of a message's properties. */
public interface RoutingContract extends AmqpBrokerUnderTest {
    @Test
    default void aHundredThousandLinesGoThroughATopicExchangeAndComeBackByteForByte() {
        String exchange = newExchange("topic");
        String orders = boundQueue(exchange, "-k", "order.#");
        String others = boundQueue(exchange, "-k", "invoice.*");
        byte[] file = IntStream.range(0, 100_000)
                .mapToObj(id -> "{\"id\": " + id + ", \"name\": \"Zoë \\n 😀\"}\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);

        mqsh().withInput(file).ok("send", "-e", exchange, "-k", "order.eu.created", "--lines");

        assertThat(Arrays.mismatch(mqsh().ok("receive", orders, "--all").bytes(), file))
                .isEqualTo(-1);
        assertThat(List.of(ready(orders), ready(others))).containsOnly(0);
        assertThat(mqsh().ok("bindings", "-e", exchange, "-o", "json").json())
                .extracting(row -> row.path("routing_key").asText() + " "
                        + row.path("destination").asText())
                .containsExactlyInAnyOrder("order.# " + orders, "invoice.* " + others);
    }

    @Test
    default void directFanoutAndHeadersExchangesRoute() {
        String direct = newExchange("direct");
        String fanout = newExchange("fanout");
        String headers = newExchange("headers");
        mqsh().ok("bind", direct, fanout, "-k", "red", "--to-exchange");
        mqsh().ok("bind", fanout, headers, "--to-exchange");
        String everything = boundQueue(fanout);
        String all = boundQueue(headers, "-H", "a=1", "-H", "b:int=2");
        String any = boundQueue(headers, "-H", "a=1", "-H", "b:int=2", "--match", "any");

        mqsh().ok("send", "-e", direct, "-k", "red", "both", "-H", "a=1", "-H", "b:long=2");
        mqsh().ok("send", "-e", direct, "-k", "red", "text", "-H", "a=1", "-H", "b=2");
        mqsh().run("send", "-e", direct, "-k", "blue", "nowhere").assertFailed(4, "unroutable", "mqsh route");

        assertThat(drain(everything)).containsExactly("both", "text");
        assertThat(drain(all)).containsExactly("both");
        assertThat(drain(any)).containsExactly("both", "text");
    }

    @Test
    default void unbindRemovesABindingAndNoticesAMistypedOne() {
        String exchange = newExchange("headers");
        String queue = boundQueue(exchange, "-k", "orders", "-H", "n:int=1");

        mqsh().run("unbind", exchange, queue, "-k", "ordres", "-H", "n:int=1")
                .assertFailed(4, "Did you mean 'orders'?");
        mqsh().ok("unbind", exchange, queue, "-k", "orders", "-H", "n:int=1");

        assertThat(mqsh().ok("bindings", "--queue", queue, "-o", "json").json()).isEmpty();
    }

    @Test
    default void aMissingNameGetsASuggestion() {
        String exchange = newExchange("fanout");
        String queue = newQueue();

        mqsh().run("send", "-e", exchange + "x", "body")
                .assertFailed(4, "no exchange", "Did you mean '" + exchange + "'?");
        mqsh().run("receive", queue + "x")
                .assertFailed(4, "no queue", "Did you mean '" + queue + "'?", "mqsh queue create");
        mqsh().run("bind", exchange, queue + "x").assertFailed(4, "no queue");
        mqsh().run("send", exchange, "body").assertFailed(4, "no queue", "That is an exchange");
        mqsh().run("tap", queue).assertFailed(4, "no exchange", "That is a queue");
        mqsh().ok("exchange", "delete", exchange);
        mqsh().run("exchange", "show", exchange).assertFailed(4, "no exchange");
    }

    @Test
    default void namesAreUsedAsTheyAre() {
        String exchange = "Shop.Events:OrderPlaced";
        String queue = "a b+c/d?e#f%";
        mqsh().ok("exchange", "create", exchange, "--type", "fanout");
        mqsh().ok("queue", "create", queue);
        mqsh().ok("bind", exchange, queue);

        mqsh().ok("send", "-e", exchange, "@one");
        mqsh().ok("send", "-e", "", "-k", queue, "--", "-two");

        assertThat(mqsh().ok("bindings", "--queue", queue).out()).contains(exchange);
        assertThat(mqsh().ok("peek", queue).err()).contains("0 unacknowledged");
        assertThat(drain(queue)).containsExactly("@one", "-two");
    }

    @Test
    default void aStockClientSeesEveryProperty() {
        String queue = newQueue();
        mqsh().ok(
                        "send",
                        queue,
                        "x",
                        "--content-type",
                        "a/b",
                        "--content-encoding",
                        "gzip",
                        "--priority",
                        "7",
                        "--ttl",
                        "2m",
                        "--correlation-id",
                        "c",
                        "--reply-to",
                        "r",
                        "--message-id",
                        "m",
                        "--timestamp",
                        "2030-01-01T00:00:00Z",
                        "--type",
                        "t",
                        "--user-id",
                        "guest",
                        "--app-id",
                        "app",
                        "--cluster-id",
                        "k",
                        "-H",
                        "s=5",
                        "-H",
                        "i:int=5",
                        "-H",
                        "d:double=1.5",
                        "-H",
                        "b:bool=true",
                        "-H",
                        "j:json=[{\"n\":1}]",
                        "-H",
                        "dc:title:string=a=b");

        var properties = client(channel -> channel.basicGet(queue, true)).getProps();

        assertThat(List.of(
                        properties.getContentType(),
                        properties.getContentEncoding(),
                        properties.getPriority(),
                        properties.getExpiration(),
                        properties.getCorrelationId(),
                        properties.getReplyTo(),
                        properties.getMessageId(),
                        properties.getTimestamp().toInstant(),
                        properties.getType(),
                        properties.getUserId(),
                        properties.getAppId(),
                        properties.getClusterId(),
                        properties.getDeliveryMode()))
                .isEqualTo(List.of(
                        "a/b",
                        "gzip",
                        7,
                        "120000",
                        "c",
                        "r",
                        "m",
                        Instant.parse("2030-01-01T00:00:00Z"),
                        "t",
                        "guest",
                        "app",
                        "k",
                        2));
        assertThat(properties.getHeaders())
                .containsEntry("i", 5)
                .containsEntry("d", 1.5)
                .containsEntry("b", true)
                .containsEntry("j", List.of(Map.of("n", 1L)));
        assertThat(properties.getHeaders().get("s")).hasToString("5").isNotInstanceOf(Number.class);
        assertThat(properties.getHeaders().get("dc:title")).hasToString("a=b");
    }

    @Test
    default void dumpReplayAndMoveKeepEveryHeaderTypeAndByte() {
        String queue = newQueue();
        String other = newQueue();
        byte[] body = new byte[300_000];
        new Random(1).nextBytes(body);
        Stream<String> headers = Stream.of(
                        "byte=-1",
                        "ubyte=255",
                        "short=-2",
                        "ushort=65535",
                        "int=-3",
                        "uint=4294967295",
                        "long=9007199254740993",
                        "float=0.1",
                        "double=1.5",
                        "decimal=1.50",
                        "timestamp=1",
                        "bytes=AP8K",
                        "void=",
                        "bool=false",
                        "json=[{\"n\":1}]")
                .map(typed -> "-Hh" + typed.split("=", 2)[0] + ":" + typed);
        mqsh().withInput(body)
                .ok(Stream.concat(Stream.of("send", queue), headers).toArray(String[]::new));
        Outcome first = mqsh().ok("dump", queue, "--take");

        mqsh().withInput(first.bytes()).ok("replay", "-", other);
        mqsh().ok("move", other, queue);

        JsonNode second = mqsh().ok("dump", queue).json();
        assertThat(second).isEqualTo(first.json());
        assertThat(second.path("header_types")).hasSize(10);
        assertThat(client(channel -> channel.basicGet(queue, true)).getBody()).isEqualTo(body);
    }

    @Test
    default void subscribingToAnExchangeLeavesNothingBehind() {
        String exchange = newExchange("topic");
        try (Cli.Running subscriber = mqsh().start(
                        "subscribe",
                        "-e",
                        exchange,
                        "-k",
                        "a.*",
                        "--count",
                        "1",
                        "--format",
                        "{{.routing_key}}={{.body}}")
                .awaitListening()) {
            mqsh().run("send", "-e", exchange, "-k", "b.c", "unheard").assertFailed(4);
            mqsh().ok("send", "-e", exchange, "-k", "a.b", "heard");

            assertThat(subscriber.finish().assertOk().lines()).containsExactly("a.b=heard");
        }
        // RabbitMQ deletes an exclusive queue a moment after its connection has closed.
        await().atMost(Cli.PATIENCE)
                .pollDelay(Duration.ZERO)
                .untilAsserted(() -> assertThat(mqsh().ok("bindings", "-e", exchange, "-o", "json")
                                .json())
                        .isEmpty());
    }

    @Test
    default void aFullQueueAndOtherSettingsAreRefusals() {
        String queue = queueWith("x-max-length=2", "x-overflow=reject-publish");

        mqsh().run("send", queue, "x", "--count", "5").assertFailed(6, "rejected", "Sent 2 messages");
        mqsh().run("queue", "create", queue).assertFailed(6, "inequivalent arg", "other settings");
    }

    @Test
    default void aWrongPasswordOrVirtualHostIsExitSixWithoutThePassword() {
        Outcome login = mqsh().run(
                        "-u",
                        mqsh().variables().get("MQSH_URL").replace(":guest@", ":s3cret@"),
                        "send",
                        "q",
                        "x",
                        "--verbose");

        assertThat(login.status()).isEqualTo(6);
        assertThat(login.err()).contains("refused the login of 'guest'").doesNotContain("s3cret");
        mqsh().run("send", "q", "x", "--vhost", "absent").assertFailed(6, "absent", "virtual host");
    }

    @Test
    default void anAmqpUrlOnTheManagementPortSaysWhatAnswered() {
        String url = mqsh().variables().get("MQSH_API").replace("http:", "amqp:");

        mqsh().run("-u", url, "send", "q", "x", "--connect-timeout", "1s").assertFailed(5, "answers as an HTTP server");
    }
}
