package mqsh.cli.driver.amqp1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.testing.Clients;
import mqsh.testing.RawAmqp1;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What RabbitMQ and the embedded broker add: messages that are converted from AMQP 0-9-1, and selectors on streams. */
interface RabbitMqAmqp1Contract extends Amqp1Contract {
    default String classicUrl() {
        return mqsh().variables().get("MQSH_URL").replace("amqp1:", "amqp:");
    }

    private String declare(Map<String, Object> arguments) throws Exception {
        try (Connection connection = Clients.connect(classicUrl())) {
            return connection
                    .createChannel()
                    .queueDeclare(newName(), true, false, false, arguments)
                    .getQueue();
        }
    }

    /** Each has its number in a table header. */
    private void publish(String queue, List<String> bodies) throws Exception {
        try (Connection connection = Clients.connect(classicUrl())) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            for (int i = 0; i < bodies.size(); i++) {
                AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                        .deliveryMode(2)
                        .clusterId("west")
                        .messageId("urn:uuid:0000000A-0000-0000-0000-000000000000")
                        .headers(Map.of(
                                "table", Map.of("n", i + 1),
                                "array", List.of("a", 2L),
                                "simple", 1.5,
                                "x-trace", "t".repeat(5000),
                                "x-nested", List.of(new byte[] {65})))
                        .build();
                channel.basicPublish("", queue, properties, Clients.utf8(bodies.get(i)));
            }
            channel.waitForConfirmsOrDie(Cli.PATIENCE.toMillis());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum"})
    default void aMoveAndADumpKeepWhatTheBrokerDropsForAmqp1(String type) throws Exception {
        String direct = newQueue();
        String from = declare(Map.of("x-queue-type", type));
        String to = newQueue();
        publish(direct, numbers(1, 40));
        publish(from, numbers(1, 40));
        List<JsonNode> expected = mqsh().run("dump", direct, "--take", "-u", classicUrl())
                .assertOk()
                .jsonLines();

        List<JsonNode> peeked =
                mqsh().ok("peek", from, "--count", "12", "-o", "json").jsonLines();
        mqsh().ok("move", from, to, "--to-url", classicUrl(), "--to-api", api());
        List<JsonNode> dumped = mqsh().ok("dump", to, "--take").jsonLines();

        assertThat(peeked)
                .hasSize(12)
                .noneMatch(line -> line.path("redelivered").asBoolean());
        assertThat(dumped).hasSize(40);
        for (List<JsonNode> lines : List.of(peeked, dumped)) {
            for (int i = 0; i < lines.size(); i++) {
                for (String part : List.of("body", "properties", "headers", "header_types")) {
                    assertThat(lines.get(i).path(part))
                            .isEqualTo(expected.get(i).path(part));
                }
            }
        }
    }

    private String api() {
        return mqsh().variables().get("MQSH_API");
    }

    @Test
    default void aMoveToAmqp1StopsAtATableHeader() throws Exception {
        String from = newQueue();
        publish(from, List.of("1"));

        mqsh().run("move", from, newQueue()).assertFailed(7, "cannot carry");

        assertThat(mqsh().ok("receive", from, "--format", "{{.headers.table.n}}")
                        .lines())
                .containsExactly("1");
    }

    @Test
    default void aQueueOfBothKindsKeepsTheOrderAndEachKindsOwnParts() throws Exception {
        String queue = declare(Map.of("x-queue-type", "quorum"));
        try (RawAmqp1 client = rawClient().attachSender(0, addressOf(queue))) {
            for (int i = 1; i <= 8; i += 2) {
                publish(queue, List.of("" + i));
                client.publish(
                                0,
                                RawAmqp1.message(
                                        new Properties().setSubject("s"), new Data(Clients.utf8("" + (i + 1)))))
                        .outcome();
            }
        }

        String format = "{{.body}} {{.headers.table.n // .protocol_fields.amqp1.subject}}";
        assertThat(mqsh().ok("receive", queue, "--all", "--format", format).lines())
                .containsExactly("1 1", "2 s", "3 1", "4 s", "5 1", "6 s", "7 1", "8 s");
    }

    @Test
    default void messagesThatDifferOnlyInWhatIsDroppedAreNotGuessed() throws Exception {
        String queue = newQueue();
        publish(queue, List.of("same", "same", "same"));

        mqsh().run("dump", queue).assertFailed(6, "cannot tell", "amqp://", "--force");

        Outcome forced = mqsh().ok("dump", queue, "--lossy");
        assertThat(forced.lines()).hasSize(3);
        assertThat(forced.err()).contains("cannot tell");
    }

    @Test
    default void aMessageThatCannotBeCheckedStaysInItsQueue() throws Exception {
        String queue = declare(Map.of("x-queue-type", "quorum", "x-max-length", 10));
        publish(queue, List.of("1"));

        mqsh().run("dump", queue, "--take").assertFailed(6, "table and array headers", "amqp://");

        assertThat(mqsh().ok("receive", queue, "-u", classicUrl(), "--format", "{{.headers.table.n}}")
                        .lines())
                .containsExactly("1");
    }

    /** Fails one delivery of the message at the head of the queue, once there is one. */
    private void reject(String queue) throws Exception {
        try (Connection connection = Clients.connect(classicUrl())) {
            Channel channel = connection.createChannel();
            GetResponse head = await().atMost(Cli.PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .until(() -> channel.basicGet(queue, false), Objects::nonNull);
            channel.basicReject(head.getEnvelope().getDeliveryTag(), true);
        }
    }

    @Test
    default void aDeadLetterThatAReleaseWouldDestroyIsWrittenAndEndsTheRun() throws Exception {
        String dead = declare(Map.of("x-queue-type", "quorum", "x-delivery-limit", 1));
        String origin = declare(Map.of(
                "x-queue-type",
                "quorum",
                "x-delivery-limit",
                1,
                "x-dead-letter-exchange",
                "",
                "x-dead-letter-routing-key",
                dead));
        publish(origin, List.of("1"));
        reject(origin);
        reject(origin);

        Outcome outcome = mqsh().run("receive", dead, "-t", "60s");

        assertThat(outcome.status()).as(outcome.err()).isEqualTo(6);
        assertThat(outcome.err()).contains("past the queue's delivery limit", "amqp://");
        assertThat(outcome.lines()).containsExactly("1");
    }

    @Test
    default void messagesNearTheirDeliveryLimitAreWholeToo() throws Exception {
        String queue = declare(Map.of("x-queue-type", "quorum", "x-delivery-limit", 4));
        publish(queue, List.of("1"));
        reject(queue);
        reject(queue);

        assertThat(mqsh().ok("receive", queue, "-t", "60s", "--format", "{{.headers.table.n}}")
                        .lines())
                .containsExactly("1");
    }

    @Test
    default void aSelectorFiltersAStreamAndIsRefusedOnAQueue() throws Exception {
        String stream = declare(Map.of("x-queue-type", "stream"));
        mqsh().ok("send", stream, "early", "-H", "n:int=2");
        mqsh().ok("send", stream, "other", "-H", "n:int=1", "--count", "2000");
        mqsh().ok("send", stream, "late", "-H", "n:int=3");
        String queue = queueOf(1);

        await().atMost(Cli.PATIENCE)
                .untilAsserted(() -> assertThat(mqsh().ok("receive", stream, "--all", "--selector", "n > 1")
                                .lines())
                        .containsExactly("early", "late"));
        assertThat(mqsh().run("peek", stream, "--selector", "n > > 1").out()).isEmpty();
        mqsh().run("receive", queue, "--selector", "n > 1").assertFailed(7, "stream", "--where");
        mqsh().run("subscribe", "topic://t", "--durable", "d").assertFailed(7, "durable");
        assertThat(drain(queue)).containsExactly("1");
    }

    @Test
    default void aLateArrivalIsWhole() throws Exception {
        String queue = newQueue();
        try (Cli.Running subscriber = mqsh().start("subscribe", queue, "-n", "3", "--format", "{{.headers.table.n}}")
                .awaitListening()) {
            publish(queue, numbers(1, 3));

            assertThat(subscriber.finish().assertOk().lines()).isEqualTo(numbers(1, 3));
        }
    }

    @Test
    default void besideAnIdleConsumerEachMessageGoesWholeToOneOfThem() throws Exception {
        String queue = newQueue();
        Queue<String> taken = new ConcurrentLinkedQueue<>();
        try (Connection connection = Clients.connect(classicUrl());
                Cli.Running subscriber = mqsh().start("subscribe", queue, "--format", "{{.body}} {{.headers.table.n}}")
                        .awaitListening()) {
            Channel channel = connection.createChannel();
            channel.basicConsume(queue, true, (tag, got) -> taken.add(Clients.text(got.getBody())), tag -> {});
            publish(queue, numbers(1, 10));
            await().atMost(Cli.PATIENCE)
                    .until(() -> taken.size() + subscriber.out().lines().count() == 10);

            assertThat(subscriber.interrupt().assertOk().lines())
                    .containsExactlyInAnyOrderElementsOf(numbers(1, 10).stream()
                            .filter(number -> !taken.contains(number))
                            .map(number -> number + " " + number)
                            .toList());
        }
    }
}
