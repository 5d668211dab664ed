package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import mqsh.broker.service.BrokerLimits;
import mqsh.store.StoreOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackPressureTest extends BrokerFixture {
    private static final BrokerLimits ONE_MEGABYTE = new BrokerLimits(1 << 20, 1 << 20);
    private static final int COUNT = 500;
    private static final int BODY_BYTES = 10_000;

    private final List<String> told = new CopyOnWriteArrayList<>();

    @Test
    void publishersAreBlockedAtTheMemoryLimitAndNothingIsDropped() throws Exception {
        start(EmbeddedBroker.builder().limits(ONE_MEGABYTE));
        FutureTask<Boolean> publishing = publishInBackground();

        await().until(() -> told.contains("low on memory"));
        assertThat(channel.messageCount("q")).isBetween(90L, 110L);
        assertThat(publishing).isNotDone();

        assertAllArriveInOrder();
        assertThat(publishing.get(60, TimeUnit.SECONDS)).isTrue();
        assertThat(told).contains("unblocked");
    }

    @Test
    void withADataFolderEvenTransientMessagesMoveToDiskInstead(@TempDir Path folder) throws Exception {
        start(EmbeddedBroker.builder().limits(ONE_MEGABYTE).storage(new StoreOptions(folder, 1 << 20, 100_000, false)));

        assertThat(publishInBackground().get(60, TimeUnit.SECONDS)).isTrue();
        assertThat(told).isEmpty();
        assertAllArriveInOrder();
    }

    @Test
    void aTransactionTooLargeForMemoryIsRefused() throws Exception {
        start(EmbeddedBroker.builder().limits(ONE_MEGABYTE));
        declare("q", null);
        Channel publisher = newChannel();
        publisher.txSelect();

        assertThatThrownBy(() -> {
                    publishAll(publisher);
                    publisher.txCommit();
                })
                .hasStackTraceContaining("commit more often");
        assertThat(channel.messageCount("q")).isZero();
    }

    private FutureTask<Boolean> publishInBackground() throws Exception {
        declare("q", null);
        Channel publisher = newChannel();
        publisher.getConnection().addBlockedListener(told::add, () -> told.add("unblocked"));
        publisher.confirmSelect();
        FutureTask<Boolean> publishing = new FutureTask<>(() -> {
            publishAll(publisher);
            return publisher.waitForConfirms();
        });
        new Thread(publishing).start();
        return publishing;
    }

    private static void publishAll(Channel publisher) throws Exception {
        for (int i = 0; i < COUNT; i++) {
            publisher.basicPublish(
                    "", "q", null, ByteBuffer.allocate(BODY_BYTES).putInt(i).array());
        }
    }

    private void assertAllArriveInOrder() throws Exception {
        List<Integer> arrived = new CopyOnWriteArrayList<>();
        channel.basicConsume(
                "q",
                true,
                (tag, got) -> arrived.add(ByteBuffer.wrap(got.getBody()).getInt()),
                tag -> {});
        await().until(() -> arrived.size() == COUNT);
        assertThat(arrived).isEqualTo(IntStream.range(0, COUNT).boxed().toList());
    }
}
