package mqsh.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import mqsh.testing.Clients;
import mqsh.testing.StreamReader;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real broker process is killed, runs out of disk, and runs out of memory. {@code -Dsurvival.kills=N} kills more. */
class SurvivalIT {
    /** So small that the broker spends much of its time rolling and compacting files. */
    private static final int TINY_SEGMENTS = 16 << 10;

    @TempDir
    Path folder;

    private final Set<Long> confirmed = ConcurrentHashMap.newKeySet();
    private final Set<Long> consumed = ConcurrentHashMap.newKeySet();
    private final List<String> blocked = new CopyOnWriteArrayList<>();
    private final AtomicLong lastNumber = new AtomicLong();

    @Test
    void noConfirmedMessageIsLostOrReorderedByKills() throws Exception {
        Random random = new Random(11);
        for (int kill = 0; kill < Integer.getInteger("survival.kills", 8); kill++) {
            Thread publisher;
            try (BrokerProcess broker = BrokerProcess.start(folder, TINY_SEGMENTS, "64m")) {
                Channel consumer = declare(broker);
                consumer.basicQos(50);
                consumer.basicConsume(
                        "busy",
                        false,
                        (tag, got) -> {
                            consumed.add(number(got.getBody()));
                            consumer.basicAck(got.getEnvelope().getDeliveryTag(), false);
                        },
                        tag -> {});
                int target = confirmed.size() + 1 + random.nextInt(1500);
                publisher = publish(broker, 300, Long.MAX_VALUE, 100);
                soon().until(() -> confirmed.size() >= target);
            }
            publisher.join();
        }
        assertThat(folder.resolve("000000000005.journal")).as("compacted away").doesNotExist();

        try (BrokerProcess broker = BrokerProcess.start(folder, TINY_SEGMENTS, "64m")) {
            Channel channel = declare(broker);
            List<Long> kept = numbers(channel, "kept");
            List<Long> busy = numbers(channel, "busy");
            assertThat(kept).isSorted().doesNotHaveDuplicates();
            assertThat(busy).isSorted().doesNotHaveDuplicates();

            Set<Long> lost = new TreeSet<>(confirmed);
            lost.removeIf(number -> (consumed.contains(number) || busy.contains(number))
                    && (number % 10 != 0 || kept.contains(number)));
            assertThat(lost).isEmpty();

            List<Long> logged = streamed(channel);
            assertThat(logged).isSorted().doesNotHaveDuplicates();
            assertThat(new HashSet<>(logged).containsAll(confirmed)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStreamMayBeLongerThanTheHeap(boolean journal) throws Exception {
        int count = 5000;
        try (BrokerProcess broker = BrokerProcess.start(journal ? folder : null, 1 << 20, "32m")) {
            Channel channel = declare(broker);
            channel.queueDelete("busy");
            channel.queueDelete("kept");
            publish(broker, 10_000, count, 500).join();
            assertThat(blocked).isEmpty();
            assertThat(streamed(channel))
                    .isEqualTo(LongStream.rangeClosed(1, count).boxed().toList());
        }
    }

    /** A limit on the size of files fails a write part of the way through, just as a full disk does. */
    @Test
    void aFullDiskBlocksPublishersAndLosesNothing() throws Exception {
        int count = 2000;
        try (BrokerProcess broker = BrokerProcess.start(folder, 64 << 20, "64m")) {
            Channel channel = declare(broker);
            limitFileSize(broker, "500000");
            Thread publisher = publish(broker, 1000, count, count);

            soon().until(() -> !blocked.isEmpty());
            assertThat(blocked.get(0)).contains("cannot write the journal");
            assertThat(confirmed).hasSizeLessThan(500);
            assertThat(number(channel.basicGet("busy", false).getBody())).isOne();

            limitFileSize(broker, "unlimited");
            publisher.join();
            soon().until(() -> confirmed.size() == count);
        }
        try (BrokerProcess broker = BrokerProcess.start(folder, 64 << 20, "64m")) {
            Channel channel = declare(broker);
            assertThat(numbers(channel, "busy"))
                    .isEqualTo(LongStream.rangeClosed(1, count).boxed().toList())
                    .isEqualTo(streamed(channel));
        }
    }

    @Test
    void aSmallHeapBlocksPublishersInsteadOfRunningOut() throws Exception {
        int count = 1000;
        try (BrokerProcess broker = BrokerProcess.start(null, 0, "32m")) {
            Channel channel = declare(broker);
            publish(broker, 100_000, count, count);
            soon().until(() -> blocked.contains("low on memory"));

            channel.queueDelete("kept");
            channel.basicConsume("busy", true, (tag, got) -> consumed.add(number(got.getBody())), tag -> {});
            soon().until(() -> consumed.size() == count);
        }
    }

    @Test
    void aSecondProcessCannotOpenTheFolder() throws Exception {
        try (BrokerProcess first = BrokerProcess.start(folder, TINY_SEGMENTS, "64m")) {
            assertThatThrownBy(EmbeddedBroker.builder().dataDirectory(folder)::start)
                    .isInstanceOf(StartException.class)
                    .hasMessageContaining("another broker is using the data folder");
            assertThat(declare(first).isOpen()).isTrue();
        }
        assertThat(Files.size(folder.resolve("000000000001.journal"))).isPositive();
    }

    /** Every message goes to "busy" and "log", and each tenth also to "kept", where it stays in the way of compaction. */
    private static Channel declare(BrokerProcess broker) throws Exception {
        Channel channel = Clients.connect(broker.url()).createChannel();
        channel.queueDeclare("busy", true, false, false, null);
        channel.queueDeclare("kept", true, false, false, null);
        channel.queueDeclare("log", true, false, false, StreamReader.STREAM);
        channel.queueBind("log", "amq.topic", "*");
        channel.queueBind("busy", "amq.topic", "*");
        channel.queueBind("kept", "amq.topic", "0");
        return channel;
    }

    /** A publisher is told that it is blocked only when it publishes, and not while it waits for confirms. */
    private Thread publish(BrokerProcess broker, int bodyBytes, long count, int waitEvery) throws Exception {
        Connection connection = Clients.connect(broker.url());
        connection.addBlockedListener(blocked::add, () -> {});
        Channel channel = connection.createChannel();
        channel.confirmSelect();
        long base = lastNumber.get();
        AtomicLong answered = new AtomicLong();
        channel.addConfirmListener(
                (tag, multiple) -> LongStream.rangeClosed(multiple ? answered.get() + 1 : tag, tag)
                        .forEach(each -> {
                            answered.set(each);
                            confirmed.add(base + each);
                        }),
                (tag, multiple) -> answered.set(tag));
        Thread publisher = new Thread(() -> {
            try {
                for (long sent = 1; sent <= count; sent++) {
                    long number = lastNumber.incrementAndGet();
                    byte[] body = ByteBuffer.allocate(bodyBytes).putLong(number).array();
                    channel.basicPublish(
                            "amq.topic", "" + number % 10, MessageProperties.MINIMAL_PERSISTENT_BASIC, body);
                    if (sent % waitEvery == 0) {
                        channel.waitForConfirms();
                    }
                }
            } catch (IOException | InterruptedException | ShutdownSignalException killed) {
                connection.abort();
            }
        });
        publisher.start();
        return publisher;
    }

    private static void limitFileSize(BrokerProcess broker, String bytes) throws Exception {
        Process prlimit = new ProcessBuilder(
                        "prlimit", "--pid", "" + broker.process().pid(), "--fsize=" + bytes + ":")
                .redirectErrorStream(true)
                .start();
        assertThat(prlimit.waitFor())
                .as(new String(prlimit.getInputStream().readAllBytes(), UTF_8))
                .isZero();
    }

    private static List<Long> numbers(Channel channel, String queue) throws IOException {
        List<Long> numbers = new ArrayList<>();
        Clients.drain(channel, queue).forEach(got -> numbers.add(number(got.getBody())));
        return numbers;
    }

    private static List<Long> streamed(Channel channel) throws Exception {
        List<Long> numbers = new ArrayList<>();
        long count = channel.messageCount("log");
        StreamReader reader = StreamReader.from(channel, "log", "first");
        for (long offset = 0; offset < count; offset++) {
            Delivery delivery = reader.next();
            assertThat(StreamReader.offsetOf(delivery)).isEqualTo(offset);
            numbers.add(number(delivery.getBody()));
        }
        return numbers;
    }

    private static long number(byte[] body) {
        return ByteBuffer.wrap(body).getLong();
    }

    private static ConditionFactory soon() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(60));
    }
}
