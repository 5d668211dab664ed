package mqsh.cli.incident;

import static org.assertj.core.api.Assertions.assertThat;

import mqsh.cli.testing.OnRabbitMq;
import org.junit.jupiter.api.Test;

/** On RabbitMQ 4.0, where each message that is put back has failed once more. */
class RepairOnQuorum40IT extends OnRabbitMq {
    @Override
    protected String series() {
        return "4.0";
    }

    @Test
    void looksAreRefusedAndATransformStopsAtItsFirstFailure() {
        String queue = fill(queueWith("x-queue-type=quorum"), 200);
        String to = newQueue();

        mqsh().run("peek", queue, "--by", ".json").assertFailed(6, "delivery limit");
        mqsh().run("move", queue, to, "--dry-run").assertFailed(6, "delivery limit");
        mqsh().run("move", queue, to, "--transform", ".json += \"x\"")
                .assertFailed(2, "stopped at the first", "cannot be added");
        mqsh().ok("move", queue, to, "--transform", ".json = [.json, .headers[\"x-delivery-count\"] // 0]");

        assertThat(drain(to))
                .hasSize(200)
                .filteredOn(body -> !body.endsWith(",0]"))
                .containsExactly("[1,1]");
    }
}
