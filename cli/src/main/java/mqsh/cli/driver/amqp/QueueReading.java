package mqsh.cli.driver.amqp;

import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.amqp.client.QueueStatus;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;

/** Gathers the facts about a queue, and opens the source that {@link ReadPlan} chooses. */
record QueueReading(AmqpBroker broker, ReadRequest request) {

    Source open() {
        QueueProfile profile = new QueueProfile(broker, request.from().name());
        if (request.mode() == ReadRequest.Mode.TAKE
                && request.span() == ReadRequest.Span.PULL
                && request.limit() <= ReadRequest.FEW
                && !request.options().has(DriverOption.OFFSET)) {
            return get(profile, ReadRequest.UNLIMITED);
        }
        QueueStatus counts = broker.requireQueue(profile.name());
        ReadPlan plan = ReadPlan.of(request, profile.facts(counts));
        long backlog = request.span() == ReadRequest.Span.BACKLOG ? backlog(profile, counts) : ReadRequest.UNLIMITED;
        return switch (plan.way()) {
            case STREAM -> stream();
            case GET -> get(profile, backlog);
            case CONSUME ->
                broker.connections()
                        .handOver(connection -> new ConsumeSource(
                                        broker, connection, profile, request, backlog, plan.prefetch())
                                .started());
            case QUORUM_BROWSE ->
                broker.connections()
                        .handOver(connection ->
                                new QuorumBrowseSource(broker, connection, profile, request, backlog).started());
        };
    }

    /**
     * The number of messages to read. A quorum queue also reports 0 when its leader is slow, so the API is asked too.
     */
    private long backlog(QueueProfile profile, QueueStatus counts) {
        if (counts.messages() > 0 || profile.isClassic()) {
            return counts.messages();
        }
        QueueAdmin.Depth depth = new AmqpQueues(broker).depth(profile.name());
        if (depth.certainty() == QueueAdmin.Certainty.UNANSWERED) {
            throw new UnreachableException(request.from() + " on " + broker.name()
                    + " does not say what it holds: its leader is slow or away. Try again");
        }
        return depth.ready();
    }

    private Source get(QueueProfile profile, long backlog) {
        try {
            return broker.connections()
                    .handOver(connection -> new GetSource(broker, connection, profile, request, backlog).started());
        } catch (Failure failure) {
            // Two kinds of queue refuse basic.get, and the refusal says which this is.
            if (AmqpErrors.brokerSays(failure, "single active consumer")) {
                throw ReadPlan.singleActiveConsumer(request.from());
            }
            if (failure instanceof UnsupportedException && AmqpErrors.brokerSays(failure, "stream")) {
                return stream();
            }
            throw failure;
        }
    }

    private Source stream() {
        return broker.connections()
                .handOver(connection -> new StreamSource(
                                broker,
                                connection,
                                QueueProfile.withoutLimits(
                                        broker, connection, request.from().name()),
                                request)
                        .started());
    }
}
