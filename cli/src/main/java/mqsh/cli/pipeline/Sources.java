package mqsh.cli.pipeline;

import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;

/** Opens a broker's source with the safety rules that every reading command needs. */
public final class Sources {
    private Sources() {}

    /** Refuses if the broker cannot read as asked, or would hand over messages without their bodies. */
    public static Source open(Broker broker, ReadRequest request) {
        return open(broker, request, true);
    }

    /** As {@link #open}, for a peek, where a message without its body is better than none. */
    public static Source openForPeek(Broker broker, ReadRequest request) {
        return open(broker, request, false);
    }

    private static Source open(Broker broker, ReadRequest request, boolean needsBodies) {
        if (request.span() == ReadRequest.Span.BACKLOG
                && !request.from().holdsMessages()
                && !request.options().has(DriverOption.DURABLE)
                && !request.options().has(DriverOption.SCHEDULED)) {
            throw new UsageException(
                    "no messages wait in " + request.from() + ". Name a queue, or listen with subscribe");
        }
        if (!request.mode().takes() && !broker.can(Broker.Ability.BROWSE)) {
            throw broker.cannot("show messages and leave them in place. Take them with receive or dump --take");
        }
        if (request.mode().filtered()
                && broker.holdsMessages(request.from())
                && !broker.can(Broker.Ability.ACKNOWLEDGE)) {
            throw broker.cannot(
                    "leave in the queue what a filter turns down. Use --selector, or take them all and filter the output");
        }
        Source opened = broker.require(Reading.class, "read messages; it can only send them")
                .read(request);
        opened.withheldBodies().ifPresent(why -> {
            if (needsBodies) {
                opened.close();
                throw new RefusedException(why);
            }
            request.notices().accept("these are shown without their bodies. " + why);
        });
        Source source = withAttemptBudget(opened, request, broker);
        return request.span() == ReadRequest.Span.BACKLOG ? ScanToEnd.ofBacklog(source, request) : source;
    }

    /** Every source that a driver opens must be wrapped here. Otherwise its prefetch stays at one message. */
    public static Source withAttemptBudget(Source source, ReadRequest request, Broker broker) {
        return new AttemptBudget(source, request, broker);
    }

    /** Returns the source, or closes it and fails if acknowledging would not remove its messages. */
    public static Source requireRemoving(Source source, Destination from, String instead) {
        if (!source.removes()) {
            source.close();
            throw cannotRemove(from, instead);
        }
        return source;
    }

    public static Failure cannotRemove(Destination stream, String instead) {
        return new UnsupportedException(
                "messages cannot be removed from " + stream + ", which is a stream. " + instead);
    }
}
