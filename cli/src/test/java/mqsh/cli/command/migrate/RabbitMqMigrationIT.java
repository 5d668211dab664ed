package mqsh.cli.command.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import mqsh.cli.testing.Cli;
import mqsh.testing.ApiClient;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.Test;

class RabbitMqMigrationIT extends MigrationContract {
    @Override
    protected ApiClient api() {
        return RabbitMq.node().api();
    }

    @Override
    protected String amqpUrl(String inVhost) {
        return RabbitMq.node().amqpUrl(inVhost);
    }

    /** Each run is killed at a later stage, or has ended by then. */
    @Test
    void killedWithPublishersRunningItLosesNothing() throws Exception {
        setUp("queue create orders", "bind amq.topic orders -k order.*");
        fill("orders", 3_000);
        try (Publisher publisher = new Publisher(3_000)) {
            killWhen(() -> waitingIn("orders.mqsh-backlog") > 0);
            killWhen(() -> api().request("GET", "queues/" + vhost + "/orders?disable_stats=true", null)
                    .json()
                    .path("type")
                    .asText()
                    .equals("quorum"));
            mqsh.ok(TO_QUORUM);
            assertAllThere(3_000, publisher.stop());
        }
        assertNothingIsLeftBehind();
    }

    private long waitingIn(String queue) {
        return queueNames().contains(queue)
                ? mqsh.run("queue", "show", queue, "-o", "json")
                        .json()
                        .path("messages")
                        .asLong()
                : 0;
    }

    private void killWhen(BooleanSupplier reached) throws Exception {
        Process run = mqsh.process(TO_QUORUM)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            await().atMost(Cli.PATIENCE)
                    .pollInterval(Duration.ofMillis(50))
                    .until(() -> !run.isAlive() || reached.getAsBoolean());
        } finally {
            run.destroyForcibly();
        }
        assertThat(run.waitFor()).isIn(0, 137);
    }
}
