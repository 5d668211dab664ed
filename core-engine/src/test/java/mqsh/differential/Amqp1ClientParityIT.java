package mqsh.differential;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.amqp.AmqpException;
import com.rabbitmq.client.amqp.Connection;
import com.rabbitmq.client.amqp.ConnectionBuilder;
import com.rabbitmq.client.amqp.Consumer;
import com.rabbitmq.client.amqp.ConsumerBuilder;
import com.rabbitmq.client.amqp.Environment;
import com.rabbitmq.client.amqp.Management;
import com.rabbitmq.client.amqp.Message;
import com.rabbitmq.client.amqp.Publisher;
import com.rabbitmq.client.amqp.Requester;
import com.rabbitmq.client.amqp.impl.AmqpEnvironmentBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** RabbitMQ's own AMQP 1.0 client, unchanged. */
class Amqp1ClientParityIT extends Amqp1Parity {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final UUID ID = UUID.fromString("01234567-89ab-cdef-0123-456789abcdef");

    private final Environment environment = new AmqpEnvironmentBuilder().build();

    private interface Work {
        void with(Side side, Connection connection, Management management) throws Exception;
    }

    private record Got(Consumer.Context context, Message message) {}

    @AfterAll
    void closeClient() {
        environment.close();
    }

    @Test
    void queuesAreDeclaredShownPurgedAndDeleted() throws Exception {
        both((side, connection, management) -> {
            for (Management.QueueType type : List.of(Management.QueueType.CLASSIC, Management.QueueType.QUORUM)) {
                String name = "a b/é+" + type;
                Management.QueueInfo info =
                        management.queue(name).type(type).maxLength(9).declare();
                side.note(
                        info.name(),
                        info.type(),
                        info.durable(),
                        info.exclusive(),
                        info.autoDelete(),
                        info.arguments());
                side.note(refusal(
                        () -> management.queue(name).type(type).maxLength(8).declare()));
                send(connection, name, "1", "2");
                await().atMost(PATIENCE)
                        .pollDelay(Duration.ZERO)
                        .until(() -> management.queueInfo(name).messageCount() == 2);
                side.note(management.queuePurge(name).messageCount());
                management.queueDelete(name);
                side.note(refusal(() -> management.queueInfo(name)));
            }
            side.note(management
                    .queue()
                    .exclusive(true)
                    .autoDelete(true)
                    .declare()
                    .exclusive());
            side.note(refusal(() -> management.queue("amq.mine").declare()));
            side.note(refusal(
                    () -> management.exchange("odd").type("no-such-type").declare()));
            side.note(refusal(() -> connection
                    .consumerBuilder()
                    .queue("absent")
                    .messageHandler((c, m) -> {})
                    .build()));
            side.note(refusal(
                    () -> connection.publisherBuilder().exchange("absent").build()));
        });
    }

    @Test
    void bindingsRouteAndWhatReachesNoQueueIsReleased() throws Exception {
        both((side, connection, management) -> {
            management.exchange("by/headers").type("headers").declare();
            management
                    .queue("bound")
                    .maxLength(1)
                    .overflowStrategy("reject-publish")
                    .declare();
            management
                    .binding()
                    .sourceExchange("by/headers")
                    .destinationQueue("bound")
                    .key("k k")
                    .argument("n", 1)
                    .bind();
            management
                    .binding()
                    .sourceExchange("amq.topic")
                    .destinationExchange("by/headers")
                    .key("a.#")
                    .bind();
            Publisher topic = connection
                    .publisherBuilder()
                    .exchange("amq.topic")
                    .key("a.b")
                    .build();
            Publisher anonymous = connection.publisherBuilder().build();
            side.note(publish(topic, topic.message().property("n", 2)));
            side.note(publish(topic, topic.message().property("n", 1)));
            side.note(publish(
                    anonymous, anonymous.message().toAddress().queue("bound").message()));
            side.note(publish(
                    anonymous,
                    anonymous.message().toAddress().exchange("absent").message()));
            side.note(publish(
                    anonymous, anonymous.message().toAddress().queue("absent").message()));
            side.note(publish(anonymous, anonymous.message()));
            management
                    .unbind()
                    .sourceExchange("by/headers")
                    .destinationQueue("bound")
                    .key("k k")
                    .argument("n", 1)
                    .unbind();
            side.note(publish(topic, topic.message().property("n", 1)));
            management
                    .unbind()
                    .sourceExchange("amq.topic")
                    .destinationExchange("by/headers")
                    .key("a.#")
                    .unbind();
            management.exchangeDelete("by/headers");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"CLASSIC", "QUORUM"})
    void everyOutcomeHasItsEffect(Management.QueueType type) throws Exception {
        both((side, connection, management) -> {
            String dead = management.queue("dead" + type).declare().name();
            String queue = management
                    .queue("live" + type)
                    .type(type)
                    .deadLetterExchange("")
                    .deadLetterRoutingKey(dead)
                    .declare()
                    .name();
            BlockingQueue<Got> live = consume(connection.consumerBuilder().queue(queue));
            BlockingQueue<Got> letters =
                    consume(connection.consumerBuilder().queue(dead).preSettled());
            send(connection, queue, "1");
            take(side, live).requeue();
            take(side, live).requeue(Map.of("x-opt-reason", "later"), true);
            take(side, live).discard();
            take(side, letters);
            Publisher publisher = connection.publisherBuilder().queue(queue).build();
            publish(publisher, publisher.message(Clients.utf8("2")).ttl(Duration.ofHours(1)));
            take(side, live).discard(Map.of("x-opt-reason", "bad"));
            take(side, letters);
            send(connection, queue, "3");
            take(side, live).accept();
        });
    }

    @Test
    void messagesAreConvertedInBothDirections() throws Exception {
        both((side, connection, management) -> {
            String queue = management.queue("converted").declare().name();
            Publisher publisher = connection.publisherBuilder().queue(queue).build();
            for (Object id : List.of("text", ID, 7L, new byte[] {1}, "long".repeat(70))) {
                Message message = publisher.message(new byte[] {0, -1});
                publish(
                        publisher,
                        id instanceof Long n
                                ? message.messageId((long) n)
                                : id instanceof byte[] b ? message.correlationId(b) : message.messageId(id));
            }
            publish(
                    publisher,
                    publisher
                            .message()
                            .durable(false)
                            .priority((byte) 7)
                            .ttl(Duration.ofHours(1))
                            .userId(Clients.utf8("guest"))
                            .subject("s")
                            .replyTo("/queues/a%20b")
                            .contentType("a/b")
                            .contentEncoding("gzip")
                            .creationTime(1_700_000_000_999L)
                            .groupId("g")
                            .property("b", (byte) -1)
                            .propertyUnsigned("ub", (byte) -1)
                            .propertyUnsigned("us", (short) -1)
                            .propertyUnsigned("ui", -1)
                            .property("f", 1.5f)
                            .property("yes", true)
                            .property("bytes", new byte[] {65})
                            .propertySymbol("symbol", "x")
                            .propertyTimestamp("at", 1_700_000_000_999L)
                            .annotation("x-list", List.of(1, "a"))
                            .annotation("x-basic-type", "kind"));
            try (var classic = Clients.connect(side.url())) {
                Channel channel = classic.createChannel();
                for (GetResponse got : Clients.drain(channel, queue)) {
                    side.note(
                            got.getProps().builder().headers(null).build(),
                            got.getProps().getHeaders(),
                            got.getBody());
                }
                BlockingQueue<Got> arrivals =
                        consume(connection.consumerBuilder().queue(queue));
                channel.basicPublish("", queue, null, new byte[0]);
                channel.basicPublish("", queue, everyProperty(), new byte[] {1});
                take(side, arrivals).accept();
                take(side, arrivals).accept();
            }
        });
    }

    @SuppressWarnings("JavaUtilDate") // The client's own type for a timestamp.
    private static AMQP.BasicProperties everyProperty() {
        return new AMQP.BasicProperties(
                "a/b",
                "gzip",
                Map.of(
                        "n",
                        1,
                        "s",
                        (short) 2,
                        "d",
                        1.5,
                        "list",
                        List.of(1),
                        "x-table",
                        Map.of("a", 1L),
                        "bytes",
                        new byte[] {1},
                        "CC",
                        List.of("other"),
                        "at",
                        new Date(1_700_000_000_000L)),
                2,
                3,
                "urn:uuid:" + ID,
                "a b",
                "3600000",
                "m",
                new Date(1_700_000_000_000L),
                "kind",
                "guest",
                "app",
                null);
    }

    @Test
    void aLargeMessageArrivesWhole() throws Exception {
        byte[] body = new byte[3_000_001];
        new Random(1).nextBytes(body);
        both((side, connection, management) -> {
            Publisher publisher = connection
                    .publisherBuilder()
                    .queue(management.queue("large").declare().name())
                    .build();
            side.note(publish(publisher, publisher.message(body)));
            assertThat(next(consume(connection.consumerBuilder().queue("large")))
                            .message()
                            .body())
                    .isEqualTo(body);
        });
    }

    @Test
    void aRequestIsAnsweredThroughDirectReplyTo() throws Exception {
        both((side, connection, management) -> {
            String queue = management.queue("service").declare().name();
            connection
                    .responderBuilder()
                    .requestQueue(queue)
                    .handler((context, request) -> context.message(Clients.utf8(context.isRequesterAlive(request) + " "
                            + request.replyTo().split("\\.", -1)[0])))
                    .build();
            for (int i = 0; i < 2; i++) {
                Requester requester = connection
                        .requesterBuilder()
                        .requestTimeout(PATIENCE)
                        .requestAddress()
                        .queue(queue)
                        .requester()
                        .build();
                side.note(Clients.text(requester
                        .publish(requester.message())
                        .get(60, TimeUnit.SECONDS)
                        .body()));
            }
        });
    }

    @Test
    void aStreamIsReadFromAnOffsetAndThroughFilters() throws Exception {
        both((side, connection, management) -> {
            management.queue("log").type(Management.QueueType.STREAM).declare();
            Publisher publisher = connection.publisherBuilder().queue("log").build();
            for (int n = 0; n < 4; n++) {
                publish(
                        publisher,
                        publisher
                                .message(Clients.utf8("m" + n))
                                .subject(n + "th")
                                .property("odd", n % 2 == 1));
            }
            Supplier<ConsumerBuilder.StreamOptions> from = () -> connection.consumerBuilder().queue("log").stream();
            for (ConsumerBuilder.StreamOptions start : List.of(
                    from.get().offset(ConsumerBuilder.StreamOffsetSpecification.FIRST),
                    from.get().offset(2),
                    from.get().offset("1h"),
                    from.get().offset(Instant.ofEpochSecond(1_000_000)),
                    from.get().offset(0).filter().property("odd", true).stream(),
                    from.get().offset(0).filter().subject("&p:3").stream())) {
                take(side, consume(start.builder())).accept();
            }
        });
    }

    @Test
    void sqlFiltersPickTheSameMessages() throws Exception {
        both((side, connection, management) -> {
            management.queue("sql").type(Management.QueueType.STREAM).declare();
            Publisher publisher = connection.publisherBuilder().queue("sql").build();
            publish(
                    publisher,
                    publisher
                            .message(Clients.utf8("a"))
                            .property("n", 7)
                            .property("s", "é_%x")
                            .priority((byte) 9));
            publish(
                    publisher,
                    publisher
                            .message(Clients.utf8("b"))
                            .property("n", 2.5)
                            .property("my key", true)
                            .subject("it's"));
            publish(
                    publisher,
                    publisher
                            .message(Clients.utf8("c"))
                            .property("n", "7")
                            .creationTime(5)
                            .userId(Clients.utf8("guest")));
            publish(publisher, publisher.message(Clients.utf8("end")).property("last", true));
            for (String sql : List.of(
                    "n = 7.0",
                    "n <> 7",
                    "NOT n > 3",
                    "n / 2 >= 3.5 AND n % 4 = 3",
                    "-n + 2 * 3 < 0",
                    "n / 0 = 1",
                    "n IN ('7', 2.5)",
                    "n NOT IN (7)",
                    "s LIKE '_!_!%%' ESCAPE '!'",
                    "a.n NOT LIKE '%8'",
                    "s IS NULL AND n IS NOT NULL",
                    "[my key] OR h.priority > 4",
                    "p.subject = 'it''s'",
                    "p.creation_time < UTC()",
                    "p.user_id = 0x6775657374",
                    "NOT (absent = 1 AND n = 7)",
                    "n > '6'")) {
                BlockingQueue<Got> arrivals =
                        consume(connection.consumerBuilder().queue("sql").stream()
                                .offset(0)
                                .filter()
                                .sql("(" + sql + ") OR last")
                                .stream()
                                .builder());
                String picked = "";
                while (!picked.endsWith("end")) {
                    picked += Clients.text(next(arrivals).message().body());
                }
                side.note(sql, picked);
            }
        });
    }

    @Test
    void aConsumerCanAskForAMessageAgainLater() throws Exception {
        both((side, connection, management) -> {
            String queue = management
                    .queue("later")
                    .type(Management.QueueType.QUORUM)
                    .declare()
                    .name();
            send(connection, queue, "parked", "retried");
            BlockingQueue<Got> arrivals = consume(connection.consumerBuilder().queue(queue));
            next(arrivals).context().requeue(Map.of("x-opt-delivery-time", Long.MAX_VALUE / 4));
            next(arrivals).context().requeue(Map.of("x-opt-delivery-time", 1L));
            take(side, arrivals).accept();
        });
    }

    @Test
    void aWrongPasswordOrVirtualHostIsRefused() throws Exception {
        same(side -> side.note(
                refusal(() -> builder(side).password("wrong").build()).equals("allowed"),
                refusal(() -> builder(side).virtualHost("no-such-host").build()).equals("allowed")));
    }

    private ConnectionBuilder builder(Side side) {
        return environment
                .connectionBuilder()
                .uri(side.url())
                .recovery()
                .activated(false)
                .connectionBuilder();
    }

    private void both(Work work) throws Exception {
        same(side -> {
            try (Connection connection = builder(side).build()) {
                work.with(side, connection, connection.management());
            }
        });
    }

    private static String refusal(Runnable attempt) {
        try {
            attempt.run();
            return "allowed";
        } catch (AmqpException e) {
            return e.getClass().getSimpleName()
                    + String.valueOf(e.getMessage()).replaceAll("(?s).*?code: (\\d+).*|.+", " $1");
        }
    }

    private static void send(Connection connection, String queue, String... bodies) throws Exception {
        try (Publisher publisher = connection.publisherBuilder().queue(queue).build()) {
            for (String body : bodies) {
                assertThat(publish(publisher, publisher.message(Clients.utf8(body))))
                        .isEqualTo(Publisher.Status.ACCEPTED);
            }
        }
    }

    private static Publisher.Status publish(Publisher publisher, Message message) throws Exception {
        CompletableFuture<Publisher.Status> status = new CompletableFuture<>();
        publisher.publish(message, context -> status.complete(context.status()));
        return status.get(60, TimeUnit.SECONDS);
    }

    private static BlockingQueue<Got> consume(ConsumerBuilder builder) {
        BlockingQueue<Got> arrivals = new LinkedBlockingQueue<>();
        builder.messageHandler((context, message) -> arrivals.add(new Got(context, message)))
                .build();
        return arrivals;
    }

    private static Got next(BlockingQueue<Got> arrivals) throws InterruptedException {
        return requireNonNull(arrivals.poll(60, TimeUnit.SECONDS), "no message came");
    }

    private static Consumer.Context take(Side side, BlockingQueue<Got> arrivals) throws InterruptedException {
        Got got = next(arrivals);
        Message m = got.message();
        Map<String, Object> maps = new HashMap<>();
        m.forEachAnnotation((name, value) -> maps.put("@" + name, value));
        m.forEachProperty(maps::put);
        side.note(m.body(), m.durable(), m.priority(), m.ttl(), m.firstAcquirer(), m.deliveryCount(), maps);
        side.note(
                m.messageId(),
                m.correlationId() instanceof UUID,
                m.correlationId(),
                m.userId(),
                m.subject(),
                m.replyTo());
        side.note(m.contentType(), m.contentEncoding(), m.creationTime(), m.groupId());
        return got.context();
    }
}
