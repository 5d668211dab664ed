package mqsh.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import mqsh.cli.contract.AmqpBrokerUnderTest;
import mqsh.testing.ApiClient;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A test class with a virtual host of its own on the real RabbitMQ. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class OnRabbitMq implements AmqpBrokerUnderTest {
    protected RabbitMq rabbit;
    protected ApiClient api;
    protected String vhost;
    protected Path home;

    protected String series() {
        return "4.3";
    }

    @BeforeAll
    void createVhost(@TempDir Path folder) {
        rabbit = RabbitMq.node(series());
        api = rabbit.api();
        vhost = api.createVhost();
        home = folder;
    }

    @AfterAll
    void deleteVhost() {
        api.deleteVhost(vhost);
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(rabbit.amqpUrl(vhost), api.url());
    }

    /** As a user whom the management API does not let in. */
    protected Cli withoutApi() {
        return mqsh().with("MQSH_API", api.url().replace("://", "://nobody:nothing@"));
    }

    protected void policy(String kind, String queueOrExchange, String definition) {
        api.call(
                "PUT",
                kind + "/" + vhost + "/" + queueOrExchange,
                "{\"pattern\":\"^" + queueOrExchange + "$\",\"apply-to\":\""
                        + (definition.contains("alternate") ? "exchanges" : "queues") + "\",\"definition\":"
                        + definition + "}");
    }

    protected void awaitReady(String queue, int messages) {
        await().atMost(Cli.PATIENCE)
                .pollDelay(Duration.ZERO)
                .untilAsserted(() -> assertThat(ready(queue)).isEqualTo(messages));
    }
}
