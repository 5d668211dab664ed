package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.DefaultConsumer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.testing.RawAmqp;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Consumers that share a prefetch or a socket take turns. */
class FairnessTest extends BrokerFixture {
    private static final List<String> QUEUES = List.of("a", "b", "c");

    @BeforeEach
    void start() throws Exception {
        start(EmbeddedBroker.builder());
        for (String queue : QUEUES) {
            declare(queue, null);
        }
    }

    @Test
    void aSharedPrefetchServesEachQueueAlike() throws Exception {
        fill(200, 1);
        try (RawAmqp client = consumeAll(3, false)) {
            Map<String, Integer> counts = new TreeMap<>();
            for (int i = 0; i < 153; i++) {
                FieldReader delivery = client.expect(60, 60);
                counts.merge(delivery.shortString(), 1, Integer::sum);
                client.send(RawAmqp.ack(delivery.int64()));
            }
            assertThat(counts.values()).hasSize(3).allMatch(count -> count >= 49 && count <= 53);
        }
    }

    @Test
    void aConsumerWithoutAcknowledgementsWaitsForASharedPrefetchToo() throws Exception {
        fill(2, 1);
        channel.basicQos(2, true);
        channel.basicConsume("a", false, new DefaultConsumer(channel));
        channel.basicConsume("b", true, new DefaultConsumer(channel));
        assertThat(channel.messageCount("b")).isEqualTo(2);
        channel.basicAck(1, false);
        assertThat(channel.messageCount("b")).isZero();
    }

    @Test
    void aSlowReaderGetsSomeOfEachQueue() throws Exception {
        fill(400, 100_000);
        try (RawAmqp client = consumeAll(0, true)) {
            client.skipBodies(400 * 100_000);
            for (String queue : QUEUES) {
                assertThat(channel.messageCount(queue)).as(queue).isLessThan(350);
            }
        }
    }

    private void fill(int count, int bodyBytes) throws Exception {
        for (String queue : QUEUES) {
            channel.queueBind(queue, "amq.fanout", "");
        }
        for (int i = 0; i < count; i++) {
            channel.basicPublish("amq.fanout", "", null, new byte[bodyBytes]);
        }
        assertThat(channel.messageCount("c")).isEqualTo(count);
    }

    private RawAmqp consumeAll(int sharedPrefetch, boolean autoAck) throws IOException {
        RawAmqp client = RawAmqp.open(broker.port(Protocol.AMQP), "/");
        client.send(RawAmqp.qos(sharedPrefetch, true)).expect(60, 11);
        int noWait = 0b1000;
        for (String queue : QUEUES) {
            client.send(RawAmqp.method(
                    1,
                    60,
                    20,
                    m -> m.uint16(0)
                            .shortString(queue)
                            .shortString(queue)
                            .octet(noWait | (autoAck ? 2 : 0))
                            .table(FieldTable.EMPTY)));
        }
        return client;
    }
}
