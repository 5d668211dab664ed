package mqsh.cli.driver.amqp1;

import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.amqp1.Addresses;
import mqsh.amqp1.Mapping;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.driver.rabbitmq.StreamOffset;
import mqsh.cli.driver.safety.ReadSafety;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.model.DeathMarks;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import mqsh.model.entity.QueueArgument;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Source;

/**
 * A classic or quorum queue of RabbitMQ. From 4.3, releasing a message uses no delivery attempt; a lost connection
 * does.
 */
final class RabbitMqReadTarget extends ReadTarget {
    private static final Symbol OFFSET = Symbol.valueOf("rabbitmq:stream-offset-spec");

    private final RabbitMqKind kind;
    private final RabbitMqManagement.Queue queue;
    private final RabbitMqVersion version;
    private final AllowedAttempts attempts;

    private RabbitMqReadTarget(
            RabbitMqKind kind, RabbitMqManagement.Queue queue, RabbitMqVersion version, AllowedAttempts attempts) {
        super(sourceOf(queue.definition().name()), Delivering.MOVES);
        this.kind = kind;
        this.queue = queue;
        this.version = version;
        this.attempts = attempts;
    }

    static ReadTarget of(RabbitMqKind kind, ReadRequest request) {
        String name = request.from().name();
        RabbitMqManagement.Queue queue = kind.requireQueue(name);
        if (queue.type().equals("stream")) {
            return stream(name, request);
        }
        BrokerKind.refuseOffset(request);
        RabbitMqVersion version = RabbitMqVersion.parse(kind.identity.rabbitMqVersion());
        Set<SourceFacts.Hazard> hazards = new HashSet<>();
        if (queue.definition().autoDelete()) {
            hazards.add(SourceFacts.Hazard.DELETED_ON_LEAVING);
        }
        AllowedAttempts attempts = AllowedAttempts.UNLIMITED;
        String obstacle = "";
        if (!queue.type().equals("classic")) {
            ApiInspector inspector = kind.inspector();
            Optional<ApiInspector.QueueFacts> facts = inspector.queue(name);
            facts.ifPresent(known -> hazards.addAll(known.requeueHazards()));
            attempts = facts.map(known -> DeliveryCounts.attempts(known.lowest(QueueSettings::deliveryLimit), version))
                    .orElse(DeliveryCounts.assumed(version));
            obstacle = inspector.obstacle();
            if (!DeliveryCounts.nackIsFree(version) && request.mode().requeues() && !request.force()) {
                throw kind.broker.cannot(
                        "look at a quorum queue over AMQP 1.0 and keep its order, before RabbitMQ 4.3. Write amqp://");
            }
        }
        ReadSafety.require(request, new SourceFacts(attempts.assumed() ? null : attempts, hazards, obstacle));
        if (queue.definition().arguments().flag(QueueArgument.SINGLE_ACTIVE_CONSUMER.argument())
                && !(request.force() && queue.consumers() == 0)) {
            throw kind.broker.cannot(
                    "read " + request.from()
                            + " beside its application: it has a single active consumer. Write amqp://, or stop the application and add --force");
        }
        return new RabbitMqReadTarget(kind, queue, version, attempts);
    }

    private static Source sourceOf(String queue) {
        return BrokerKind.sourceAt(Addresses.ofQueue(queue), "queue");
    }

    @SuppressWarnings("JavaUtilDate") // The codec writes this type, and no other, as a timestamp.
    private static ReadTarget stream(String name, ReadRequest request) {
        FieldValue given = StreamOffset.of(request);
        Object offset = given instanceof FieldValue.Timestamp time
                ? new java.util.Date(time.epochSeconds() * 1000)
                : given instanceof FieldValue.Integral number ? (Object) number.value() : given.toString();
        return new ReadTarget(sourceOf(name), Delivering.COPIES) {
            @Override
            boolean drainIsEvidence() {
                return true;
            }
        }.filteredBy(OFFSET, OFFSET, offset);
    }

    @Override
    LinkInbox inbox(ClientLink link, ReadRequest request, Mapping mapping) {
        return new RestoringInbox(link, this, request);
    }

    Amqp091Browser browser(ReadRequest request) {
        return new Amqp091Browser(kind.amqp091, request, queue, kind.identity.rabbitMqVersion());
    }

    RabbitMqManagement.Queue counts() {
        return kind.requireQueue(queue.definition().name());
    }

    @Override
    AllowedAttempts attempts() {
        return attempts;
    }

    @Override
    OptionalLong ready() {
        return OptionalLong.of(counts().ready());
    }

    @Override
    OptionalLong consumers() {
        return OptionalLong.of(counts().consumers());
    }

    /** With other consumers the order is not predictable anyway, so mqsh does not try to keep it. */
    @Override
    boolean requeuesBehindEarlier() {
        return queue.type().equals("quorum") && queue.consumers() == 0 && DeliveryCounts.nackIsFree(version);
    }

    /** RabbitMQ never sets {@code first-acquirer} on a dead letter, so its counters must show a redelivery. */
    @Override
    boolean isRedelivered(IncomingMessages.Incoming incoming) {
        MessageProperties properties = incoming.message().properties();
        return !incoming.firstAcquirer()
                && (!DeathMarks.areOn(properties)
                        || incoming.failures() > 0
                        || !DeliveryCounts.without(properties).equals(properties));
    }

    @Override
    UsedAttempts usedAttempts(Delivery delivery, long failures) {
        UsedAttempts counted = DeliveryCounts.usedAttempts(delivery, version);
        return attempts.isLimited()
                ? new UsedAttempts(Math.max(failures, counted.failures()), counted.inherited())
                : UsedAttempts.NONE;
    }
}
