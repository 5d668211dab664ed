package mqsh.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.rabbitmq.client.Channel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mqsh.differential.Player.Step;
import mqsh.server.EmbeddedBroker;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays the same steps on RabbitMQ and on the embedded broker. {@code -Ddifferential.seeds=N} plays more. */
class DifferentialIT {
    private static final int STEPS = 250;

    private RabbitMq rabbit;
    private final List<String> history = new ArrayList<>();
    private String vhost;
    private EmbeddedBroker broker;
    private Player real;
    private Player embedded;

    private void connect(String series) {
        rabbit = RabbitMq.node(series);
        vhost = rabbit.api().createVhost();
        broker = EmbeddedBroker.start();
        real = new Player(rabbit.amqpUrl(vhost));
        embedded = new Player(broker.amqpUrl());
    }

    @AfterEach
    void disconnect() {
        real.close();
        embedded.close();
        broker.close();
        rabbit.api().deleteVhost(vhost);
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("differential.seeds", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomOperationsHaveTheSameResults(long seed) throws Exception {
        connect("4.3");
        RandomSteps steps = new RandomSteps(seed);
        for (int i = 0; i < STEPS; i++) {
            compare(steps.next(), RandomSteps.QUEUES);
        }
        for (String queue : RandomSteps.QUEUES) {
            for (int i = 0; i < 10; i++) {
                compare(new Step("admin", "get from " + queue, channel -> channel.basicGet(queue, true)), List.of());
            }
        }
    }

    @TestFactory
    Stream<DynamicTest> edgeCasesHaveTheSameResults() {
        connect("4.3");
        return compareEach(EdgeCases.all());
    }

    @TestFactory
    Stream<DynamicTest> aSharedPrefetchWorksAsOnRabbitMq3() {
        connect("3.10");
        return compareEach(EdgeCases.sharedPrefetch());
    }

    private Stream<DynamicTest> compareEach(List<Step> edges) {
        return edges.stream()
                .map(edge -> dynamicTest(edge.description(), () -> {
                    history.clear();
                    compare(
                            new Step("admin", "declare", c -> c.queueDeclare("q", true, false, false, null)),
                            List.of());
                    try {
                        compare(edge, List.of("q"));
                    } finally {
                        for (Player player : List.of(real, embedded)) {
                            player.play(Step.of(edge.channel(), "close", Channel::close));
                            player.play(new Step("admin", "delete", channel -> channel.queueDelete("q")));
                            player.forgetEvents();
                        }
                    }
                }));
    }

    private void compare(Step step, List<String> queues) throws Exception {
        String expected = real.play(step);
        history.add(step.channel() + ": " + step.description() + " -> " + expected);
        assertThat(embedded.play(step)).as(this::story).isEqualTo(expected);
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(5))
                .untilAsserted(
                        () -> assertThat(embedded.state(queues)).as(this::story).isEqualTo(real.state(queues)));
    }

    private String story() {
        return String.join("\n", history);
    }
}
