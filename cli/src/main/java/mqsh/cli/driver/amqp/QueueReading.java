package mqsh.cli.driver.amqp;

import com.rabbitmq.client.AMQP;
import java.util.OptionalLong;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.rabbitmq.Inspector;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.model.QueueSettings;

/** Chooses the way of reading a queue that harms nothing, or refuses. */
record QueueReading(AmqpBroker broker, ReadRequest request) {
    /** So few are got without asking the management API, which would take longer than getting them. */
    private static final int FEW = 100;

    static final int PREFETCH = 8_192;

    /** A listener shares the queue with other consumers, and prints all that it has fetched before it stops. */
    private static final int LISTENING_PREFETCH = 1_024;

    /** Under a delivery limit this low, a few failed runs would use up the attempts of all that was fetched ahead. */
    private static final int LOW_DELIVERY_LIMIT = 10;

    Source open() {
        boolean plainTake = request.mode() == ReadRequest.Mode.TAKE;
        if (plainTake
                && request.span() == ReadRequest.Span.PULL
                && request.limit() <= FEW
                && !request.options().has(DriverOption.OFFSET)) {
            return get(ReadRequest.UNLIMITED);
        }
        AMQP.Queue.DeclareOk counts = broker.requireQueue(queue());
        long backlog = request.span() == ReadRequest.Span.BACKLOG ? counts.getMessageCount() : ReadRequest.UNLIMITED;
        Inspector inspector = broker.inspector();
        Inspector.QueueFacts facts = inspector.queue(queue()).orElse(null);
        if (facts == null ? request.options().has(DriverOption.OFFSET) : facts.isStream()) {
            return stream();
        }
        if (request.options().has(DriverOption.OFFSET)) {
            throw Failure.usage("--offset is for streams, and " + request.from() + " is none. Leave it out");
        }
        if (!plainTake && !request.force()) {
            LookSafety.check(request.from(), facts, inspector.obstacle());
        }
        if (facts == null) {
            boolean endless = request.span() == ReadRequest.Span.PULL && request.limit() == ReadRequest.UNLIMITED;
            return plainTake && endless && request.force() ? consume(backlog, PREFETCH) : get(backlog);
        }
        return facts.definition().isQuorum()
                ? quorum(facts, backlog, counts.getConsumerCount())
                : classic(facts, backlog);
    }

    private Source classic(Inspector.QueueFacts facts, long backlog) {
        boolean listening = request.span() == ReadRequest.Span.LISTEN;
        if (facts.definition().autoDelete() && listening && !request.force()) {
            throw Failure.refused(request.from()
                    + " is auto-delete: the broker would delete it, with its messages, when mqsh leaves as its last consumer."
                    + " Use receive, or add --force");
        }
        // A consumer would be sent the whole queue while a filter looks for a few.
        boolean searching = request.mode().filtered() && request.limit() != ReadRequest.UNLIMITED;
        return searching
                        || facts.may(QueueSettings::singleActiveConsumer)
                        || (facts.definition().autoDelete() && !listening)
                ? get(backlog)
                : consume(backlog, PREFETCH);
    }

    /** Gets would shuffle what is put back, so a quorum queue is always consumed. */
    private Source quorum(Inspector.QueueFacts facts, long backlog, int consumers) {
        if (facts.may(QueueSettings::singleActiveConsumer) && !(request.force() && consumers == 0)) {
            throw singleActiveConsumer();
        }
        if (request.mode() == ReadRequest.Mode.BROWSE) {
            return broker.links().handOver(link -> new QuorumLook(broker, link, request, backlog).started());
        }
        return consume(backlog, facts.lowest(QueueSettings::deliveryLimit) < LOW_DELIVERY_LIMIT ? 1 : PREFETCH);
    }

    private Source get(long backlog) {
        try {
            return broker.links().handOver(link -> new GetSource(broker, link, request, backlog).started());
        } catch (Failure failure) {
            // What the broker answers to a get shows the two kinds of queue that take none.
            if (failure.getMessage().contains("single active consumer")) {
                throw singleActiveConsumer();
            }
            if (failure.is(ExitCode.UNSUPPORTED) && failure.getMessage().contains("stream")) {
                return stream();
            }
            throw failure;
        }
    }

    private Source consume(long backlog, int prefetch) {
        int ahead = request.span() == ReadRequest.Span.LISTEN ? Math.min(prefetch, LISTENING_PREFETCH) : prefetch;
        int most = request.mode() == ReadRequest.Mode.TAKE ? ahead : ReadRequest.MAX_HELD;
        return broker.links()
                .handOver(link -> new ConsumeSource(broker, link, queue(), request, backlog, most).started());
    }

    private Source stream() {
        return broker.links().handOver(link -> new StreamSource(broker, link, request).started());
    }

    private Failure singleActiveConsumer() {
        return broker.cannot("read " + request.from()
                + " beside its application: it is a quorum queue with a single active consumer."
                + " Watch its exchange with tap; or stop the application and use subscribe, dump or move with --force");
    }

    private String queue() {
        return request.from().name();
    }

    static OptionalLong expected(ReadRequest request, long backlog) {
        long most = Math.min(backlog, request.limit());
        return most == ReadRequest.UNLIMITED || request.mode().filtered()
                ? OptionalLong.empty()
                : OptionalLong.of(most);
    }
}
