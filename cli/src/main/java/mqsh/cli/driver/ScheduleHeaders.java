package mqsh.cli.driver;

import java.time.Duration;
import java.util.List;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Durations;
import mqsh.model.Message;
import mqsh.model.MessageProperties;

/** The headers by which a message asks a broker to deliver it later. */
public final class ScheduleHeaders {
    /** mqsh's own, on a message that is read with {@code --scheduled}: when it is due, as an ISO time. */
    public static final String DUE = "mqsh_scheduled_for";

    /** ActiveMQ's and Artemis's. */
    public static final List<String> HEADERS = List.of(
            "AMQ_SCHEDULED_DELAY",
            "AMQ_SCHEDULED_PERIOD",
            "AMQ_SCHEDULED_REPEAT",
            "AMQ_SCHEDULED_CRON",
            "_AMQ_SCHED_DELIVERY");

    private ScheduleHeaders() {}

    /** The value of {@code --delay}; zero without it. */
    public static Duration delay(DriverOptions options) {
        Duration delay;
        try {
            delay = options.value(DriverOption.DELAY).map(Durations::parse).orElse(Duration.ZERO);
        } catch (Failure failure) {
            throw failure.at("--delay");
        }
        if (delay.compareTo(Durations.FOREVER) >= 0) {
            throw new UsageException("--delay needs a time that comes, such as 10m");
        }
        return delay;
    }

    /** The message without its schedule. */
    public static Message dueNow(Message message) {
        MessageProperties properties = message.properties().withHeader(DUE, null);
        for (String header : HEADERS) {
            properties = properties.withHeader(header, null);
        }
        // Artemis shows the schedule of an AMQP 1.0 message under these names too, and would restore it from them.
        return message.withProperties(properties
                .withHeader("JMS_AMQP_MA_x-opt-delivery-time", null)
                .withHeader("JMS_AMQP_MA_x-opt-delivery-delay", null));
    }
}
