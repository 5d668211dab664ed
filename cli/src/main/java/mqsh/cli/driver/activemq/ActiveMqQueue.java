package mqsh.cli.driver.activemq;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A queue's counts at one moment.
 *
 * @param messages those in flight included
 * @param inFlight those that consumers hold
 * @param enqueued since the broker started
 */
public record ActiveMqQueue(
        String name, long messages, long inFlight, long consumers, long enqueued, long dequeued, boolean paused) {
    /**
     * The limit is the application's, in its client's redelivery policy, so no broker can tell it. Past it, that client has
     * a message dead-lettered, or discarded if it is not persistent.
     */
    public static final long USUAL_REDELIVERIES = 6;

    static final String[] ATTRIBUTES = {
        "Name", "QueueSize", "InFlightCount", "ConsumerCount", "EnqueueCount", "DequeueCount", "Paused"
    };

    static ActiveMqQueue of(JsonNode bean) {
        return new ActiveMqQueue(
                bean.path("Name").asText(),
                bean.path("QueueSize").asLong(),
                bean.path("InFlightCount").asLong(),
                bean.path("ConsumerCount").asLong(),
                bean.path("EnqueueCount").asLong(),
                bean.path("DequeueCount").asLong(),
                bean.path("Paused").asBoolean());
    }

    /**
     * How many wait for a consumer that holds {@code held}. The count in flight lags, and includes what a browser is shown,
     * so it is used only beside other consumers of a queue that is not paused.
     */
    public long waiting(long held) {
        return Math.max(0, messages - (consumers <= 1 || paused ? held : Math.max(held, inFlight)));
    }
}
