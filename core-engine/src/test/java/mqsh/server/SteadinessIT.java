package mqsh.server;

import static mqsh.testing.Clients.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.testing.ApiClient;
import mqsh.testing.Clients;
import mqsh.testing.RawAmqp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that multiplies, on a broker with a small heap that exits if it ever runs out. */
class SteadinessIT {
    private static final int SEGMENT_BYTES = 8 << 20;
    private static final int LARGE_BYTES = 8_000_000;

    @TempDir
    Path folder;

    @ParameterizedTest(name = "with a data folder {0}, as a dead letter {1}")
    @CsvSource({"false, false", "true, true"})
    void fortyReadersShareOneLargeBody(boolean stored, boolean deadLetter) throws Exception {
        try (BrokerProcess broker = BrokerProcess.start(stored ? folder : null, SEGMENT_BYTES, "96m")) {
            Channel channel = fanOut(broker, 40, FieldTable.EMPTY);
            channel.queueDeclare(
                    "source", true, false, false, Map.of("x-message-ttl", 0, "x-dead-letter-exchange", "wide"));
            List<RawAmqp> readers = readers(broker, 40);
            channel.basicPublish(deadLetter ? "" : "wide", "source", null, new byte[LARGE_BYTES]);
            // One at a time, so that all the others stall meanwhile.
            for (RawAmqp reader : readers) {
                reader.skipBodies(LARGE_BYTES);
            }
            assertThat(channel.consumerCount("q0")).isOne();
        }
    }

    @Test
    void ajaxPollsGetTheirCopiesOfALargeBodyInTurn() throws Exception {
        try (BrokerProcess broker = BrokerProcess.start(null, 0, "96m")) {
            Channel channel = fanOut(broker, 30, FieldTable.EMPTY);
            URI amq = URI.create("http://127.0.0.1:" + broker.ports().get(Protocol.HTTP) + "/amq");
            HttpClient browser =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            List<CompletableFuture<Long>> polls = new ArrayList<>();
            for (int i = 0; i < 30; i++) {
                HttpRequest listen = HttpRequest.newBuilder(amq)
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString("type=listen&message=m&destination=queue://q" + i))
                        .build();
                String cookie = browser.send(listen, HttpResponse.BodyHandlers.discarding())
                        .headers()
                        .firstValue("Set-Cookie")
                        .orElseThrow()
                        .replaceAll(";.*", "");
                polls.add(browser.sendAsync(
                                HttpRequest.newBuilder(amq)
                                        .header("Cookie", cookie)
                                        .build(),
                                HttpResponse.BodyHandlers.discarding())
                        .thenApply(answer -> answer.headers()
                                .firstValueAsLong("Content-Length")
                                .orElseThrow()));
            }
            channel.basicPublish("wide", "", null, new byte[3_000_000]);
            assertThat(polls).map(CompletableFuture::join).allMatch(length -> length > 4_000_000);
        }
    }

    @Test
    void largeBodiesComeFromDiskNoFasterThanTheyAreRead() throws Exception {
        try (BrokerProcess broker = BrokerProcess.start(folder, SEGMENT_BYTES, "96m")) {
            Channel channel = fanOut(broker, 16, FieldTable.EMPTY);
            for (int i = 0; i < 16; i++) {
                channel.basicPublish("", "q" + i, null, new byte[LARGE_BYTES]);
            }
            assertThat(channel.messageCount("q15")).isOne();
            List<FutureTask<Boolean>> reading = new ArrayList<>();
            for (RawAmqp reader : readers(broker, 16)) {
                reading.add(new FutureTask<>(() -> {
                    reader.skipBodies(LARGE_BYTES);
                    return true;
                }));
            }
            assertThat(channel.messageCount("q15")).as("waiting for the others").isOne();
            reading.forEach(task -> new Thread(task).start());
            for (FutureTask<Boolean> task : reading) {
                assertThat(task.get()).isTrue();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"expiring", "delayed"})
    void aBacklogThatFansOutWaitsForMemoryAndSurvivesAKill(String source) throws Exception {
        int count = 2500;
        try (BrokerProcess broker = BrokerProcess.start(folder, SEGMENT_BYTES, "32m")) {
            Channel channel = fanOut(broker, 200, FieldTable.EMPTY);
            channel.queueDeclare(
                    "expiring", true, false, false, Map.of("x-message-ttl", 600_000, "x-dead-letter-exchange", "wide"));
            channel.exchangeDeclare("delayed", "x-delayed-message", true, false, Map.of("x-delayed-type", "fanout"));
            channel.exchangeBind("wide", "delayed", "");
            channel.confirmSelect();
            AMQP.BasicProperties properties = BrokerFixture.persistent()
                    .headers(Map.of("x-delay", 600_000))
                    .build();
            for (int i = 0; i < count; i++) {
                channel.basicPublish(source.equals("delayed") ? source : "", source, properties, new byte[1]);
            }
            channel.waitForConfirmsOrDie();
            new ApiClient("http://127.0.0.1:" + broker.ports().get(Protocol.HTTP), "guest", "guest")
                    .call("POST", "mqsh/faults/advance", "{\"ms\":600000}");
            assertThat(broker.channel().messageCount("q0")).isBetween(100L, count / 2L);
        }
        try (BrokerProcess broker = BrokerProcess.start(folder, SEGMENT_BYTES, "32m");
                RawAmqp reader = broker.raw()) {
            for (int i = 0; i < 200; i++) {
                reader.send(RawAmqp.consume("q" + i, "c" + i, true));
            }
            reader.skipBodies(200L * count);
            assertThat(broker.channel().messageCount("q199")).isZero();
        }
    }

    @Test
    void tooManyQueuesAreRefusedAndTheBrokerRestartsOnThem() throws Exception {
        try (BrokerProcess broker = BrokerProcess.start(folder, SEGMENT_BYTES, "32m");
                RawAmqp client = broker.raw()) {
            for (int i = 0; i < 25_000; i++) {
                client.send(RawAmqp.declareQueue("q" + i, FieldTable.EMPTY));
            }
            FieldReader close = client.expect(20, 40);
            assertThat(close.uint16() + " " + close.shortString())
                    .startsWith("406")
                    .contains("limit reached", "Cannot declare queue");
        }
        try (BrokerProcess broker = BrokerProcess.start(folder, SEGMENT_BYTES, "32m")) {
            Channel channel = broker.channel();
            channel.basicPublish("", "q2000", null, utf8("m"));
            assertThat(Clients.drainTexts(channel, "q2000")).containsExactly("m");
            channel.queueDelete("q1000");
            assertThat(channel.queueDeclare("new", true, false, false, null).getQueue())
                    .isEqualTo("new");
        }
    }

    /** Twelve queues make a thousand million dead letters, so the storm outlasts the test. */
    @Test
    void othersAreServedWhileQueuesDeadLetterIntoEachOther() throws Exception {
        try (BrokerProcess broker = BrokerProcess.start(null, 0, "32m")) {
            fanOut(
                            broker,
                            12,
                            FieldTable.builder()
                                    .put("x-message-ttl", 0)
                                    .put("x-dead-letter-exchange", "wide")
                                    .build())
                    .basicPublish("wide", "", null, utf8("m"));
            for (int i = 0; i < 5; i++) {
                assertANewcomerIsServed(broker);
            }
            broker.channel().exchangeDelete("wide");
            assertANewcomerIsServed(broker);
        }
    }

    @Test
    void aSlowQueueKeepsNothingOfTheOthersThatAMessageWentTo() throws Exception {
        try (BrokerProcess broker = BrokerProcess.start(null, 0, "32m");
                RawAmqp publisher = broker.raw()) {
            Channel channel = fanOut(
                    broker, 200, FieldTable.builder().put("x-max-length", 1).build());
            channel.queueDeclare("slow", true, false, false, null);
            channel.queueBind("slow", "wide", "");
            for (int i = 0; i < 5000; i++) {
                publisher.send(RawAmqp.publish("wide", "", new byte[1], false));
            }
            await().atMost(Duration.ofSeconds(60)).until(() -> channel.messageCount("slow") == 5000);
        }
    }

    @Test
    void aRequestDoesNotWaitForAllThatAnotherClientHasSent() throws Exception {
        try (BrokerProcess broker = BrokerProcess.start(null, 0, "128m");
                RawAmqp flooder = broker.raw()) {
            Channel channel = fanOut(
                    broker, 5000, FieldTable.builder().put("x-max-length", 0).build());
            channel.queueDeclare("last", true, false, false, null);
            FieldWriter flood = new FieldWriter();
            for (int i = 0; i < 5000; i++) {
                flood.bytes(RawAmqp.publish("wide", "", new byte[0], false));
            }
            flooder.send(
                    flood.bytes(RawAmqp.publish("", "last", new byte[0], false)).toBytes());
            assertANewcomerIsServed(broker);
            assertThat(channel.messageCount("last")).isZero();
        }
    }

    private static void assertANewcomerIsServed(BrokerProcess broker) throws Exception {
        try (Connection newcomer = Clients.connect(broker.url())) {
            Channel channel = newcomer.createChannel();
            String queue = channel.queueDeclare().getQueue();
            channel.basicPublish("", queue, null, utf8("ping"));
            assertThat(Clients.drainTexts(channel, queue)).containsExactly("ping");
        }
    }

    /** Binds q0, q1 and so on to the fanout exchange "wide". */
    private static Channel fanOut(BrokerProcess broker, int queues, FieldTable arguments) throws Exception {
        Channel channel = broker.channel();
        channel.exchangeDeclare("wide", "fanout", true);
        try (RawAmqp client = broker.raw()) {
            for (int i = 0; i < queues; i++) {
                client.send(RawAmqp.declareQueue("q" + i, arguments), RawAmqp.bind("q" + i, "wide", ""));
            }
            client.send(RawAmqp.qos(0, false)).expect(60, 11);
        }
        return channel;
    }

    private static List<RawAmqp> readers(BrokerProcess broker, int count) throws IOException {
        List<RawAmqp> readers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            readers.add(broker.raw());
            readers.get(i).send(RawAmqp.consume("q" + i, true)).expect(60, 21);
        }
        return readers;
    }
}
