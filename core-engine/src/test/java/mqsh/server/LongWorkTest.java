package mqsh.server;

import static mqsh.testing.Clients.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mqsh.broker.BrokerNode;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policy;
import mqsh.model.policy.QueueSettings;
import mqsh.queue.MessageQueue;
import mqsh.queue.WorkQueue;
import mqsh.testing.ApiClient;
import mqsh.testing.RawAmqp;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Requests that are too long for one turn. Each is checked to outlast its call, and to be whole when it is answered. */
class LongWorkTest extends BrokerFixture {
    private static final int MANY = 30_000;

    @TempDir
    Path folder;

    @TempDir
    Path afterKill;

    @BeforeEach
    void start() throws Exception {
        start(EmbeddedBroker.builder().dataDirectory(folder));
    }

    @Test
    void aPurgeIsInTheJournalWhenItIsAnswered() throws Exception {
        declare("q", null);
        fill("q");
        assertOutlastsItsCall(b -> b.virtualHost("/").queues().get("q", null).purge());
        fill("q");

        assertThat(channel.queuePurge("q").getMessageCount()).isEqualTo(MANY);
        Files.copy(folder.resolve("000000000001.journal"), afterKill.resolve("000000000001.journal"));
        broker.close();
        start(EmbeddedBroker.builder().dataDirectory(afterKill));
        assertThat(channel.messageCount("q")).isZero();
    }

    @Test
    void aVirtualHostThatIsMadeAgainInheritsNothing() throws Exception {
        broker.run(b -> declareMany(b.putVirtualHost("big")));
        assertOutlastsItsCall(b -> b.deleteVirtualHost("big"));
        broker.run(b -> declareMany(b.putVirtualHost("big")));
        broker.run(b -> {
            b.deleteVirtualHost("big");
            b.putVirtualHost("big").queues().declare(QueueDefinition.durable("q2999", FieldTable.EMPTY), null);
        });

        broker.close();
        start();
        broker.run(b -> assertThat(b.virtualHost("big").queues().all())
                .map(MessageQueue::name)
                .containsExactly("q2999"));
    }

    @Test
    void aClosedConnectionHasGivenEverythingBackInOrder() throws Exception {
        declare("q", null);
        fill("q");
        try (RawAmqp client = RawAmqp.open(broker.port(Protocol.AMQP), "/")) {
            client.send(RawAmqp.consume("q", "all", false));
            client.skipBodies(5L * MANY);
            client.send(RawAmqp.connectionClose()).expect(10, 51);
            assertThat(channel.queueDeclarePassive("q").getMessageCount()).isEqualTo(MANY);
        }
        broker.run(b -> assertThat(b.virtualHost("/")
                        .queues()
                        .get("q", null)
                        .browse()
                        .map(waiting -> waiting.content().get().text())
                        .toList())
                .isSorted());
    }

    @Test
    void consumersOfAClosingConnectionGetNothingMore() throws Exception {
        declare("q", null);
        try (RawAmqp client = RawAmqp.open(broker.port(Protocol.AMQP), "/")) {
            for (int i = 0; i < 10_000; i++) {
                client.send(RawAmqp.consume("q", "c" + i, true)).expect(60, 21);
            }
            assertOutlastsItsCall(b -> {
                b.disconnect(any -> true, "a test");
                b.inject("/", Message.ofText("", "q", "kept"));
            });
        }
        channel = newChannel();
        assertThat(channel.consumerCount("q")).isZero();
        assertThat(drain("q")).containsExactly("kept");
    }

    @Test
    void whatHasExpiredIsNotDeliveredWhileItIsBeingDropped() throws Exception {
        declare("q", Map.of("x-message-ttl", 1000));
        fill("q");
        broker.run(b -> {
            b.timers().advance(1000);
            b.inject("/", Message.ofText("", "q", "fresh"));
            assertThat(b.virtualHost("/").queues().get("q", null).counts().ready())
                    .isGreaterThan(1);
            WorkQueue queue = (WorkQueue) b.virtualHost("/").queues().get("q", null);
            assertThat(queue.get(true).message().text()).isEqualTo("fresh");
        });
    }

    @Test
    void aPolicyHasReachedEveryQueueWhenItIsAnswered() {
        broker.run(b -> declareMany(b.virtualHost("/")));
        assertOutlastsItsCall(b -> b.virtualHost("/").putPolicy(limit("all", "", 0, 7), false));
        broker.run(b -> b.virtualHost("/").putPolicy(limit("some", "^q12", 1, 5), false));
        assertThat(limits()).isEqualTo(Map.of(7L, 2889L, 5L, 111L));

        broker.run(b -> b.virtualHost("/").putPolicy(limit("some", "^q30?$", 1, 5), false));
        api().call("DELETE", "policies/%2F/all", null);
        assertThat(limits()).isEqualTo(Map.of(QueueSettings.UNLIMITED, 2998L, 5L, 2L));
    }

    @Test
    void importsThatComeTogetherAreEachWhole() {
        List<Integer> statuses = Stream.of("a", "b", "refused")
                .map(prefix ->
                        CompletableFuture.supplyAsync(() -> importQueues(prefix), work -> new Thread(work).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        assertThat(statuses).containsExactly(204, 204, 400);
        broker.run(b -> assertThat(b.virtualHost("/").queues().all()).hasSize(2000));
    }

    /** With a long prefix, the last entry is one that is refused. */
    private int importQueues(String prefix) {
        String queues = IntStream.range(0, 1000)
                .mapToObj(i -> "{\"name\":\"%s%d\",\"durable\":%s,\"arguments\":{\"x-queue-type\":\"quorum\"}}"
                        .formatted(prefix, i, i < 999 || prefix.length() == 1))
                .collect(Collectors.joining(","));
        return api().request("POST", "definitions/%2F", "{\"queues\":[" + queues + "]}")
                .status();
    }

    private ApiClient api() {
        return new ApiClient("http://127.0.0.1:" + broker.port(Protocol.HTTP), "guest", "guest");
    }

    private Map<Long, Long> limits() {
        return broker.call(b -> b.virtualHost("/").queues().all().stream()
                .collect(Collectors.groupingBy(queue -> queue.settings().maxLength(), Collectors.counting())));
    }

    private static Policy limit(String name, String pattern, int priority, long length) {
        return new Policy(
                name,
                pattern,
                "queues",
                priority,
                FieldTable.builder().put("max-length", length).build());
    }

    private void assertOutlastsItsCall(Consumer<BrokerNode> request) {
        broker.run(b -> {
            long mark = b.scheduler().longWork().mark();
            request.accept(b);
            assertThat(b.scheduler().longWork().isAnyLeftSince(mark)).isTrue();
        });
    }

    private static void declareMany(VirtualHost vhost) {
        for (int i = 0; i < 3000; i++) {
            vhost.queues().declare(QueueDefinition.durable("q" + i, FieldTable.EMPTY), null);
        }
    }

    private void fill(String queue) {
        broker.run(b -> {
            for (int i = 0; i < MANY; i++) {
                b.inject(
                        "/",
                        new Message(
                                "",
                                queue,
                                MessageProperties.NONE.withPersistent(true),
                                utf8(String.valueOf(10_000 + i))));
            }
        });
    }
}
