package mqsh.cli.driver.amqp;

import java.util.Set;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.driver.safety.ReadSafety;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotAStreamException;
import mqsh.cli.error.UnsupportedException;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import org.jspecify.annotations.Nullable;

/**
 * How to read a queue without harming it. The choice is a pure function of the request and the facts.
 *
 * @param prefetch for {@link Way#CONSUME} and {@link Way#QUORUM_BROWSE}: that of one lasting consumer; or {@link #BY_BATCHES}
 */
record ReadPlan(Way way, int prefetch) {
    /** The consumer is replaced whenever more or fewer messages are to be fetched ahead. */
    static final int BY_BATCHES = 0;

    private static final int LASTING_PREFETCH = 1_024;

    enum Way {
        GET,
        CONSUME,
        QUORUM_BROWSE,
        STREAM
    }

    /**
     * @param queue null if the management API could not tell, for the reason in {@code obstacle}
     * @param ready the messages that wait
     */
    record Facts(
            RabbitMqVersion version,
            ApiInspector.@Nullable QueueFacts queue,
            String obstacle,
            long ready,
            long consumers) {
        AllowedAttempts attempts() {
            return queue == null
                    ? DeliveryCounts.assumed(version)
                    : DeliveryCounts.attempts(queue.lowest(QueueSettings::deliveryLimit), version);
        }
    }

    static ReadPlan of(ReadRequest request, Facts facts) {
        ApiInspector.QueueFacts queue = facts.queue();
        boolean offset = request.options().has(DriverOption.OFFSET);
        if (queue == null ? offset : queue.isStream()) {
            return new ReadPlan(Way.STREAM, BY_BATCHES);
        }
        if (offset) {
            throw new NotAStreamException(request.from());
        }
        if (queue == null) {
            ReadSafety.require(request, SourceFacts.unknown(facts.obstacle()));
            boolean endless = request.mode() == ReadRequest.Mode.TAKE
                    && request.span() == ReadRequest.Span.PULL
                    && request.limit() == ReadRequest.UNLIMITED;
            return new ReadPlan(endless && request.force() ? Way.CONSUME : Way.GET, BY_BATCHES);
        }
        ReadSafety.require(request, new SourceFacts(facts.attempts(), hazards(request, queue), ""));
        return queue.definition().isQuorum() ? quorum(request, queue, facts) : classic(request, queue, facts);
    }

    private static Set<SourceFacts.Hazard> hazards(ReadRequest request, ApiInspector.QueueFacts queue) {
        Set<SourceFacts.Hazard> hazards = queue.requeueHazards();
        if (queue.definition().autoDelete() && request.span() == ReadRequest.Span.LISTEN) {
            hazards.add(SourceFacts.Hazard.DELETED_ON_LEAVING);
        }
        return hazards;
    }

    private static ReadPlan classic(ReadRequest request, ApiInspector.QueueFacts queue, Facts facts) {
        boolean autoDelete = queue.definition().autoDelete();
        if (queue.may(QueueSettings::singleActiveConsumer)
                || (autoDelete && request.span() != ReadRequest.Span.LISTEN)) {
            return new ReadPlan(Way.GET, BY_BATCHES);
        }
        // Between two batches the queue would have no consumer, which deletes an auto-delete queue.
        return autoDelete || watchesFromTheStart(request, facts)
                ? lasting(request, facts)
                : new ReadPlan(Way.CONSUME, BY_BATCHES);
    }

    /** Requeueing after gets would change the order, so a quorum queue is always read by a consumer. */
    private static ReadPlan quorum(ReadRequest request, ApiInspector.QueueFacts queue, Facts facts) {
        boolean single = queue.may(QueueSettings::singleActiveConsumer);
        if (single && !(request.force() && facts.consumers() == 0)) {
            throw singleActiveConsumer(request.from());
        }
        // Before 4.3 the order is kept only when one consumer's channel is closed.
        boolean closesInOrder =
                !DeliveryCounts.nackIsFree(facts.version()) && request.mode().requeues();
        if (closesInOrder && request.mode() == ReadRequest.Mode.BROWSE && !single) {
            return new ReadPlan(Way.QUORUM_BROWSE, ReadRequest.MAX_HELD);
        }
        return single || closesInOrder || watchesFromTheStart(request, facts)
                ? lasting(request, facts)
                : new ReadPlan(Way.CONSUME, BY_BATCHES);
    }

    /**
     * Whether a watcher uses one lasting consumer, so that it misses nothing between batches. It cannot if the waiting
     * messages may be near a delivery limit, since those must be fetched in small batches.
     */
    private static boolean watchesFromTheStart(ReadRequest request, Facts facts) {
        return request.span() == ReadRequest.Span.WATCH
                && (facts.ready() == 0 || !facts.attempts().isLimited());
    }

    private static ReadPlan lasting(ReadRequest request, Facts facts) {
        if (request.mode().requeues() || request.span() == ReadRequest.Span.WATCH) {
            return new ReadPlan(Way.CONSUME, ReadRequest.MAX_HELD);
        }
        return new ReadPlan(Way.CONSUME, facts.attempts().isLimited() ? 1 : LASTING_PREFETCH);
    }

    static Failure singleActiveConsumer(Destination queue) {
        return new UnsupportedException("mqsh cannot read " + queue
                + " beside its application: it is a quorum queue with a single active consumer."
                + " Watch its exchange with tap; or stop the application and use subscribe, dump or move with --force");
    }
}
