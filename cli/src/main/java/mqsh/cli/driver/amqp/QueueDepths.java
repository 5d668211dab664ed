package mqsh.cli.driver.amqp;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.OptionalLong;
import mqsh.cli.driver.admin.QueueAdmin.Certainty;
import mqsh.cli.driver.admin.QueueAdmin.Depth;
import mqsh.cli.driver.amqp.client.QueueStatus;
import mqsh.cli.driver.management.ApiRows;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.support.Json;

/**
 * Counts a queue from a passive declaration and the management API together. For RabbitMQ's quorum queues and streams
 * neither is enough: the declaration leaves out pending retries and dead letters, and answers 0 when the leader is slow
 * or away, while the API's figures are up to five seconds old.
 */
record QueueDepths(AmqpBroker broker, ApiInspector inspector) {
    /** RabbitMQ waits 250 ms for the leader, and then answers 0. */
    static final Duration LEADER_TIMEOUT = Duration.ofMillis(250);

    Depth of(String queue) {
        long start = System.nanoTime();
        QueueStatus declared = broker.requireQueue(queue);
        boolean slow = System.nanoTime() - start >= LEADER_TIMEOUT.toNanos();
        JsonNode row = inspector.totals(queue).orElse(Json.object());
        boolean lags = !inspector.identity().embedded()
                && inspector.identity().isKnown()
                && !row.path("type").asText().equals("classic");
        boolean leaderSilent = false;
        if (lags && slow && isBlank(declared)) {
            // The time may have gone into connecting or into a slow network, so it is compared with a plain round trip.
            long plain = System.nanoTime();
            broker.connections().call(channel -> channel.basicQos(0));
            long asked = System.nanoTime();
            declared = broker.requireQueue(queue);
            long took = System.nanoTime() - asked;
            slow = took >= LEADER_TIMEOUT.toNanos();
            leaderSilent = slow && took - (asked - plain) >= LEADER_TIMEOUT.toNanos() / 2;
        }
        JsonNode held = row.path("messages_unacknowledged");
        long reported = row.path("messages_ready").asLong();
        // Whoever holds a message of a quorum queue counts as a consumer, so without one the API's figure is stale.
        boolean noneHeld = lags && declared.messages() > 0 && declared.consumers() == 0;
        return new Depth(
                isBlank(declared) || (!lags && declared.messages() == 0) ? reported : declared.messages(),
                held.isNumber() ? OptionalLong.of(noneHeld ? 0 : held.asLong()) : OptionalLong.empty(),
                row.path("type").asText().equals("stream") ? inspector.streamReaders(queue) : declared.consumers(),
                row.has("messages_ready") ? Math.max(0, row.path("messages").asLong() - reported - held.asLong()) : 0,
                lags ? certainty(queue, declared, row, slow, leaderSilent) : Certainty.EXACT);
    }

    private Certainty certainty(String queue, QueueStatus declared, JsonNode row, boolean slow, boolean leaderSilent) {
        if (isBlank(declared) && (leaderSilent || ApiRows.isDown(row))) {
            return Certainty.UNANSWERED;
        }
        if (declared.messages() > 0) {
            return Certainty.HELD_MAY_LAG;
        }
        boolean doubted = isBlank(declared) && (slow || row.path("messages").asLong() > 0);
        if (doubted || row.path("type").asText().equals("stream") || mayPark(queue)) {
            return Certainty.UNSETTLED;
        }
        // Whoever holds a message counts as a consumer.
        return declared.consumers() > 0 ? Certainty.HELD_MAY_LAG : Certainty.EXACT;
    }

    private boolean mayPark(String queue) {
        return inspector.queue(queue).filter(ApiInspector.QueueFacts::mayPark).isPresent();
    }

    static boolean isBlank(QueueStatus declared) {
        return declared.messages() == 0 && declared.consumers() == 0;
    }
}
