package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import mqsh.broker.service.BrokerLimits;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LimitsTest extends BrokerFixture {
    private interface Creation {
        void create(Channel channel, int number) throws Exception;
    }

    @BeforeEach
    void start() throws Exception {
        start(EmbeddedBroker.builder().limits(new BrokerLimits(1 << 20, 1 << 20, 50_000, 20_000, 4)));
        declare("q", null);
    }

    @Test
    void queuesExchangesAndBindingsAreRefusedUntilSomeAreRemoved() throws Exception {
        Channel other = channel.getConnection().createChannel();
        int queues = countUntilRefused(
                other, (on, i) -> on.queueDeclare("q" + i, true, false, false, null), "406", "declare queue");
        for (int i = 0; i < queues; i++) {
            channel.queueDelete("q" + i);
        }
        int exchanges = countUntilRefused(
                newChannel(), (on, i) -> on.exchangeDeclare("x" + i, "topic"), "406", "declare exchange");
        for (int i = 0; i < exchanges; i++) {
            channel.exchangeDelete("x" + i);
        }
        countUntilRefused(newChannel(), (on, i) -> on.queueBind("q", "amq.topic", "k" + i), "406", "bind 'q'");
        channel.queueBind("q", "amq.topic", "k0");
        channel.queueDelete("q");
        declare("q", null);
        assertThat(countUntilRefused(
                        newChannel(),
                        (on, i) -> on.queueDeclare("q" + i, true, false, false, null),
                        "406",
                        "declare queue"))
                .isEqualTo(queues);
    }

    @Test
    void largeArgumentsCount() throws Exception {
        assertThat(countUntilRefused(
                        channel,
                        (on, i) -> on.queueDeclare("q" + i, true, false, false, Map.of("x-note", "n".repeat(4000))),
                        "406",
                        "declare queue"))
                .isEqualTo(2);
    }

    @Test
    void consumersAndChannelsAreRefusedButANewConnectionCanCleanUp() throws Exception {
        Creation consumer = (on, i) -> on.basicConsume("q", true, new DefaultConsumer(on));
        int consumers = countUntilRefused(newChannel(), consumer, "406", "consume from 'q'");
        Channel greedy = newChannel();
        countUntilRefused(greedy, (on, i) -> on.getConnection().createChannel(), "530", "open channel");
        assertThat(countUntilRefused(newChannel(), consumer, "406", "consume from 'q'"))
                .isEqualTo(consumers);
    }

    @Test
    void aConnectionTooManyIsToldWhyAndTheManagementApiStillWorks() throws Exception {
        List<Channel> others = List.of(newChannel(), newChannel(), newChannel());
        assertThatThrownBy(this::newChannel).hasStackTraceContaining("connection limit (4) is reached");
        new ApiClient(broker.address(Protocol.HTTP), "guest", "guest").call("DELETE", "queues/%2F/q", null);
        others.get(0).getConnection().close();
        assertThat(newChannel().isOpen()).isTrue();
    }

    private static int countUntilRefused(Channel channel, Creation creation, String code, String action) {
        AtomicInteger count = new AtomicInteger();
        assertThatThrownBy(() -> {
                    for (; count.get() < 1000; count.incrementAndGet()) {
                        creation.create(channel, count.get());
                    }
                })
                .rootCause()
                .hasMessageContainingAll("reply-code=" + code, "limit reached", "Cannot " + action);
        assertThat(count).hasPositiveValue();
        return count.get();
    }
}
