package mqsh.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An assertion passes only on what it saw. */
class QueueProbeTest {
    private static final Duration LONG = Duration.ofSeconds(60);

    @RegisterExtension
    final BrokerExtension broker = new BrokerExtension();

    private Connection connection;
    private Channel application;
    private QueueProbe orders;

    @BeforeEach
    void connect() throws Exception {
        orders = broker.declareQueue("orders").within(Duration.ZERO);
        connection = Clients.factory(broker.amqpUrl()).newConnection();
        application = connection.createChannel();
    }

    @AfterEach
    void disconnect() {
        connection.abort(1000);
    }

    @Test
    void eachMessageOfAStreamAnswersOneAssertion() {
        QueueProbe log = broker.declareQueue(
                        "log",
                        FieldTable.builder().put("x-queue-type", "stream").build())
                .within(Duration.ZERO);
        broker.send("log", "a");
        broker.send("log", "b");

        assertThat(log.expect().text()).isEqualTo("a");
        assertThat(log.expectExactly(1)).map(Message::text).containsExactly("b");
        log.expectNone();
        assertThat(log.counts().ready()).isEqualTo(2);
    }

    private static Predicate<Message> is(String body) {
        return message -> message.text().equals(body);
    }

    private void consume(String queue) throws Exception {
        application.basicConsume(queue, true, (tag, delivery) -> {}, tag -> {});
    }

    @Test
    void aMessageThatTheApplicationTookFirstStillCounts() throws Exception {
        consume("orders");
        broker.send("orders", "good");
        broker.send("orders", "bad");
        orders.awaitEmpty();

        orders.where(is("other")).expectNone();
        assertThatThrownBy(orders::expect).hasMessageContainingAll("went to a client", "expectExactly");
        assertThatThrownBy(orders.where(is("bad"))::expectNone).hasMessageContainingAll("1 came", "bad");
        assertThat(orders.expectExactly(1)).extracting(Message::text).containsExactly("good");
        orders.expectNone();
    }

    @Test
    void aRedeliveryIsNoSecondMessage() throws Exception {
        broker.send("orders", "once");
        application.basicReject(
                application.basicGet("orders", false).getEnvelope().getDeliveryTag(), true);
        GetResponse held = application.basicGet("orders", false);
        orders.expectExactly(1);

        application.basicReject(held.getEnvelope().getDeliveryTag(), true);
        assertThat(application.basicGet("orders", true)).isNotNull();
        orders.expectNone();
    }

    @ParameterizedTest
    @ValueSource(strings = {"x-message-ttl", "x-max-length"})
    void aMessageThatComesAndGoesBetweenTwoLooksCounts(String limit) throws Exception {
        QueueProbe fleeting = broker.declareQueue(
                "fleeting", FieldTable.builder().put(limit, 0).build());
        consume("fleeting");
        broker.send("fleeting", "first");
        connection.close();
        AtomicBoolean sent = new AtomicBoolean();

        assertThatThrownBy(fleeting.within(LONG).where(message -> {
                    // The filter's first call shows that the assertion has begun.
                    if (!sent.getAndSet(true)) {
                        new Thread(() -> broker.send("fleeting", "second")).start();
                    }
                    return message.text().equals("second");
                })::expectNone)
                .hasMessageContainingAll("1 came", "second");
    }

    @Test
    void aDeepQueueIsScannedToItsEndWhateverTheTime() {
        broker.embedded().run(inside -> IntStream.rangeClosed(1, 60_000).forEach(i -> broker.send("orders", "n" + i)));

        assertThatThrownBy(orders.where(is("n60000"))::expectNone).hasMessageContaining("1 came");
        assertThatThrownBy(() ->
                        orders.where(message -> message.text().endsWith("9999")).expectExactly(5))
                .hasMessageContaining("6 came");
        assertThat(orders.counts().ready()).isEqualTo(59_993);
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum"})
    void whatDoesNotMatchIsNotTouched(String type) throws Exception {
        QueueProbe queue = broker.declareQueue(
                "q", FieldTable.builder().put("x-queue-type", type).build());
        List.of("a", "b", "c").forEach(body -> broker.send("q", body));
        queue.where(is("b")).expect();
        queue.where(is("z")).within(Duration.ZERO).expectNone();

        for (String body : List.of("a", "c")) {
            GetResponse next = application.basicGet("q", true);
            assertThat(next.getBody()).asString().isEqualTo(body);
            assertThat(next.getEnvelope().isRedeliver()).isFalse();
            assertThat(next.getProps().getHeaders()).isNullOrEmpty();
        }
    }

    @Test
    void aFilterThatThrowsIsNeverAPass() throws Exception {
        QueueProbe numbers = orders.where(message -> Integer.parseInt(message.text()) > 0);
        broker.send("orders", "1");
        broker.send("orders", "not a number");

        assertThatThrownBy(() -> numbers.expectExactly(1)).isInstanceOf(NumberFormatException.class);
        assertThatThrownBy(orders.where(message -> {
                    throw new AssertionError("in the filter");
                })::expectNone)
                .isInstanceOf(AssertionError.class)
                .hasMessage("in the filter");
        assertThat(orders.counts().ready()).isEqualTo(2);
        consume("orders");
        orders.within(LONG).awaitEmpty();
        assertThatThrownBy(numbers::expectNone).isInstanceOf(NumberFormatException.class);
    }

    @Test
    void watchingTakesNothingFromAnAlternateExchangeOrAHash() throws Exception {
        application.exchangeDeclare("events", "topic", false, false, Map.of("alternate-exchange", "amq.fanout"));
        broker.bind("amq.fanout", "orders", "");
        broker.declareExchange("shards", "x-consistent-hash");
        broker.bind("shards", "orders", "1");
        QueueProbe events = broker.watch("events", "eu.#").within(Duration.ZERO);
        QueueProbe shards = broker.watch("shards", "100").within(Duration.ZERO);

        for (String key : List.of("eu.typo", "us.typo")) {
            broker.send("events", key, "stray");
            broker.send("shards", key, "hashed");
        }
        orders.expectExactly(4);
        assertThat(events.expectExactly(1)).extracting(Message::routingKey).containsExactly("eu.typo");
        shards.expectExactly(2);
    }

    @Test
    void anInterruptedWaitIsNoPass() {
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(orders.within(LONG)::expectNone).hasMessageContaining("interrupted");
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void pastWhatIsKeptItSaysThatItCannotKnow() throws Exception {
        QueueProbe quiet = broker.declareQueue("quiet").within(Duration.ZERO);
        consume("quiet");
        consume("orders");
        broker.send("quiet", "small");
        byte[] body = new byte[1 << 20];
        for (long sent = 0; sent < DeliveryRecorder.MAX_BYTES; sent += body.length) {
            broker.send(new Message("", "orders", MessageProperties.NONE, body));
        }
        orders.within(LONG).awaitEmpty();

        assertThatThrownBy(orders.where(is("x"))::expectNone).hasMessageContaining("cannot be known");
        quiet.expectExactly(1);
        broker.reset();
        orders.expectNone();
    }

    @Test
    void whatCouldOnlyPassBlindlyIsRefused() throws Exception {
        broker.send("orders", "other");
        assertThatThrownBy(() -> orders.expect(0)).hasMessageContaining("expectNone");
        assertThatThrownBy(() -> orders.where(is("x")).awaitMessages(1)).hasMessageContaining("whole queue");
        assertThatThrownBy(() -> orders.awaitMessages(0)).hasMessageContaining("1 ready");
        consume("orders");
        assertThatThrownBy(() -> orders.awaitConsumers(0)).hasMessageContaining("1 consumers");
    }

    @Test
    void afterItsTestNothingStartsTheBrokerAgain() {
        InstantSource clock = broker.clock();
        TestFaults faults = broker.faults();
        broker.close();

        List.<Runnable>of(
                        () -> assertThat(clock.instant()).isNotNull(),
                        broker::clock,
                        broker::amqpUrl,
                        orders::expectNone,
                        faults::clear)
                .forEach(use -> assertThatThrownBy(use::run)
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("the test is over"));
    }
}
