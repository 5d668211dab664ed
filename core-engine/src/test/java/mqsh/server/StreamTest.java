package mqsh.server;

import static java.time.Duration.ofMinutes;
import static mqsh.testing.Clients.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import mqsh.broker.VirtualHostSettings;
import mqsh.broker.service.BrokerLimits;
import mqsh.broker.session.Faults;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.policy.Policy;
import mqsh.testing.Clients;
import mqsh.testing.StreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What RabbitMQ cannot show quickly: time, restarts, faults and size. The rest is in StreamParityIT. */
class StreamTest extends BrokerFixture {
    @TempDir
    Path folder;

    private int markers;

    @Test
    void timesAndIntervalsFindTheirMessage() throws Exception {
        start(EmbeddedBroker.builder());
        declare("s", StreamReader.STREAM);
        put("s", plain(), "old");
        advance(ofMinutes(10));
        put("s", plain(), "new");
        advance(ofMinutes(1));

        assertThat(read(Date.from(Instant.parse("2030-01-01T00:10:00Z")))).containsExactly("new");
        assertThat(read("5m")).containsExactly("new");
        assertThat(read("11m")).containsExactly("old", "new");

        broker.run(b -> b.faults().advanceClock(3_600_000));
        put("s", plain(), "after the jump");
        assertThat(read("30m")).containsExactly("after the jump");
        advance(ofMinutes(1));
        put("s", plain(), "last");
        assertThat(read(Date.from(Instant.parse("2030-01-01T00:11:30Z")))).containsExactly("last");
    }

    @Test
    void ageDropsWholeSegmentsButNeverTheLast() throws Exception {
        start(EmbeddedBroker.builder().dataDirectory(folder));
        declare("s", Map.of("x-queue-type", "stream", "x-max-age", "1h", "x-stream-max-segment-size-bytes", 1));
        put("s", plain(), "a", "b");
        advance(ofMinutes(30));
        put("s", plain(), "c", "d", "e");
        advance(ofMinutes(30));
        assertThat(channel.messageCount("s")).isEqualTo(5);
        advance(ofMinutes(1));
        assertThat(channel.messageCount("s")).isEqualTo(3);

        broker.close();
        start(EmbeddedBroker.builder().dataDirectory(folder));
        assertThat(channel.messageCount("s")).isEqualTo(3);
        broker.run(b -> b.faults().advanceClock(86_400_000));
        assertThat(StreamReader.offsetOf(
                        StreamReader.from(channel, "s", "first").next()))
                .isEqualTo(4);
    }

    @Test
    void aPolicyOverridesTheArgumentAndMovesASlowReaderOn() throws Exception {
        start(EmbeddedBroker.builder());
        declare("s", Map.of("x-queue-type", "stream", "x-max-length-bytes", 1, "x-stream-max-segment-size-bytes", 1));
        limitByPolicy(1_000_000);
        put("s", plain(), "a", "b", "c", "d", "e");
        StreamReader slow = new StreamReader(channel, "s", 1, Map.of("x-stream-offset", 0));
        assertThat(channel.messageCount("s")).isEqualTo(5);

        limitByPolicy(1);
        assertThat(StreamReader.offsetOf(slow.next())).isZero();
        assertThat(StreamReader.offsetOf(slow.next())).isEqualTo(4);
    }

    @Test
    void offsetsGoOnAfterARestartAndBeginAgainInANewStream() throws Exception {
        start(EmbeddedBroker.builder().dataDirectory(folder));
        for (String name : List.of("s", "renewed")) {
            declare(name, StreamReader.STREAM);
            put(name, plain(), "a", "b");
        }
        channel.queueDelete("renewed");
        declare("renewed", StreamReader.STREAM);
        broker.close();
        start(EmbeddedBroker.builder().dataDirectory(folder));

        put("s", plain(), "c");
        put("renewed", plain(), "c");
        assertThat(StreamReader.offsetOf(StreamReader.from(channel, "s", "last").next()))
                .isEqualTo(2);
        assertThat(StreamReader.offsetOf(
                        StreamReader.from(channel, "renewed", "last").next()))
                .isZero();
        assertThat(read("first")).containsExactly("a", "b", "c");
        assertThat(notices).isEmpty();
    }

    @Test
    void faultsAndTransactionsApply() throws Exception {
        start(EmbeddedBroker.builder());
        declare("s", StreamReader.STREAM);
        broker.run(b -> {
            b.faults().set(Faults.Kind.NACK, new Faults.Rule(1, null, 0));
            b.faults().set(Faults.Kind.DUPLICATE, new Faults.Rule(1, null, 0));
        });
        put("s", plain(), "dropped", "twice");
        channel.txSelect();
        put("s", plain(), "rolled back");
        channel.txRollback();
        put("s", plain(), "committed");
        channel.txCommit();
        assertThat(read("first")).containsExactly("twice", "twice", "committed");
    }

    @Test
    void manyReadersOnOneSocketEachGetEverythingInOrder() throws Exception {
        start(EmbeddedBroker.builder());
        declare("s", StreamReader.STREAM);
        List<StreamReader> readers = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            if (i % 20 == 0) {
                readers.add(StreamReader.from(channel.getConnection().createChannel(), "s", "first"));
            }
            put("s", plain(), "x".repeat(i % 7 * 3000));
        }
        for (int i = 0; i < 200; i++) {
            for (StreamReader reader : readers) {
                Delivery delivery = reader.next();
                assertThat(StreamReader.offsetOf(delivery)).isEqualTo(i);
                assertThat(delivery.getBody()).hasSize(i % 7 * 3000);
            }
        }
    }

    @Test
    void aVirtualHostMayMakeStreamsByDefault() throws Exception {
        start(EmbeddedBroker.builder());
        broker.run(b -> VirtualHostSettings.put(
                b, "/", FieldTable.builder().put("default_queue_type", "stream").build()));
        declare("s", null);
        put("s", plain(), "a");
        assertThat(read("first")).containsExactly("a");
    }

    @Test
    void aMessageOfAmqp1GetsNoDeliveryMode() throws Exception {
        start(EmbeddedBroker.builder());
        declare("s", StreamReader.STREAM);
        Message sent = Message.ofText("", "s", "m");
        broker.run(b -> b.inject("/", sent.withProperties(sent.properties().withProtocolBytes("amqp1", new byte[0]))));

        assertThat(StreamReader.from(channel, "s", "first")
                        .next()
                        .getProperties()
                        .getDeliveryMode())
                .isNull();
    }

    @Test
    void readersThatDoNotAcknowledgeAreStoppedBeforeTheyFillTheHeap() throws Exception {
        // A quarter of it is room for 2,048 unacknowledged deliveries.
        start(EmbeddedBroker.builder().limits(new BrokerLimits(1 << 20, 1000)));
        declare("s", StreamReader.STREAM);
        put("s", plain(), Collections.nCopies(3000, "m").toArray(String[]::new));
        Channel hoarding = newChannel();
        new StreamReader(hoarding, "s", 60_000, Map.of("x-stream-offset", 0));
        await().atMost(ofMinutes(1)).until(() -> !notices.isEmpty());
        assertThat(broker.counts("/", "s").delivered()).isEqualTo(2048);

        StreamReader acknowledging = new StreamReader(newChannel(), "s", 60_000, Map.of("x-stream-offset", 2800));
        for (int offset = 2800; offset < 3000; offset++) {
            assertThat(StreamReader.offsetOf(acknowledging.next())).isEqualTo(offset);
        }

        StreamReader waiting = new StreamReader(newChannel(), "s", 60_000, Map.of("x-stream-offset", 2800));
        hoarding.close();
        for (int offset = 2800; offset < 3000; offset++) {
            assertThat(StreamReader.offsetOf(waiting.nextUnsettled())).isEqualTo(offset);
        }
        assertThat(notices).singleElement().asString().contains("2048 unacknowledged");
    }

    private void limitByPolicy(long bytes) {
        broker.run(b -> b.virtualHost("/")
                .putPolicy(
                        new Policy(
                                "p",
                                "^s$",
                                "streams",
                                0,
                                FieldTable.builder()
                                        .put("max-length-bytes", bytes)
                                        .build()),
                        false));
    }

    private List<String> read(Object offset) throws Exception {
        channel.queueDeclarePassive("s");
        try (Channel own = newChannel()) {
            StreamReader reader = StreamReader.from(own, "s", offset);
            String marker = "end " + ++markers;
            own.basicPublish("", "s", null, utf8(marker));
            return reader.until(marker).stream()
                    .map(delivery -> Clients.text(delivery.getBody()))
                    .filter(body -> !body.startsWith("end "))
                    .toList();
        }
    }
}
