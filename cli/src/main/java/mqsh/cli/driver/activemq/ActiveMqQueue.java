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
     * The default of the application's client, whose redelivery policy no broker can report. After that many, the
     * client has a message dead-lettered, or discarded if it is not persistent.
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
     * How many messages wait for a consumer that already holds {@code held}. The in-flight count lags and includes
     * browsed messages, so it is used only if the queue has other consumers and is not paused.
     */
    public long waiting(long held) {
        return Math.max(0, messages - (consumers <= 1 || paused ? held : Math.max(held, inFlight)));
    }
}
