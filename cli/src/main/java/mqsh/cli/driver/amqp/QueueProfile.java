package mqsh.cli.driver.amqp;

import java.time.Duration;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.amqp.client.QueueStatus;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import org.jspecify.annotations.Nullable;

/** What a source knows of its queue. The management API is asked once, and only when an answer is needed. */
final class QueueProfile {
    private static final Duration DEFAULT_CONSUMER_TIMEOUT = Duration.ofMinutes(30);

    private final ApiInspector inspector;
    private final String name;
    private final RabbitMqVersion version;
    private int consumersAtStart;
    private boolean asked;
    private ApiInspector.@Nullable QueueFacts facts;
    private @Nullable AllowedAttempts attempts;

    QueueProfile(AmqpBroker broker, String name) {
        this(broker, broker.identity(), name);
    }

    private QueueProfile(AmqpBroker broker, ServerIdentity identity, String name) {
        this.inspector = broker.inspector();
        this.name = name;
        this.version = identity.series();
    }

    /** The profile of a stream, or of a classic queue that mqsh declared for itself. Neither has a delivery limit. */
    static QueueProfile withoutLimits(AmqpBroker broker, LeasedConnection connection, String name) {
        QueueProfile profile = new QueueProfile(broker, connection.identity(), name);
        profile.asked = true;
        profile.attempts = AllowedAttempts.UNLIMITED;
        return profile;
    }

    String name() {
        return name;
    }

    RabbitMqVersion version() {
        return version;
    }

    /** The queue's other consumers when reading began; 0 if they were not counted. */
    int consumersAtStart() {
        return consumersAtStart;
    }

    ReadPlan.Facts facts(QueueStatus counts) {
        consumersAtStart = counts.consumers();
        return facts(counts.messages(), consumersAtStart);
    }

    private ReadPlan.Facts facts(long ready, long consumers) {
        if (!asked) {
            asked = true;
            facts = inspector.queue(name).orElse(null);
        }
        return new ReadPlan.Facts(version, facts, inspector.obstacle(), ready, consumers);
    }

    AllowedAttempts attempts() {
        if (attempts == null) {
            attempts = facts(0, 0).attempts();
        }
        return attempts;
    }

    /** As far as is known without asking. */
    boolean isQuorum() {
        return facts != null && facts.definition().isQuorum();
    }

    /** As far as is known without asking. */
    boolean isClassic() {
        return facts != null && !isQuorum();
    }

    /** After this long the broker takes back what a consumer holds, and counts it as failed. */
    Duration consumerTimeout() {
        long millis = facts == null ? QueueSettings.UNLIMITED : facts.lowest(QueueSettings::consumerTimeoutMillis);
        return millis == QueueSettings.UNLIMITED ? DEFAULT_CONSUMER_TIMEOUT : Duration.ofMillis(millis);
    }
}
