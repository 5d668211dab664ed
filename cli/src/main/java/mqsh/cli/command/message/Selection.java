package mqsh.cli.command.message;

import mqsh.cli.command.Invocation;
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
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.pipeline.AttemptBudget;
import mqsh.cli.pipeline.ScanToEnd;
import mqsh.cli.pipeline.Where;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which messages a command reads, and the request for them. */
public final class Selection {
    @Option(
            names = {"-w", "--where"},
            paramLabel = "JQ",
            description = "Only messages for which this jq expression holds; .json is the parsed body.")
    private @Nullable String where;

    @Mixin
    BodyOptions bodyOptions = new BodyOptions();

    @Option(
            names = "--decode",
            paramLabel = "COMMAND",
            description = "Read each body as the JSON or text that this command prints.")
    private @Nullable String decoder;

    @Option(names = "--force", description = "Go ahead where a safety rule would refuse.")
    private boolean force;

    public boolean force() {
        return force;
    }

    public boolean isFiltered() {
        return where != null;
    }

    /** Null without {@code --where}. Make it before reading, so that a faulty expression touches nothing. */
    public @Nullable Where filter(Invocation invocation) {
        BodyCodec bodies = bodies(invocation);
        return where == null ? null : new Where(where, bodies, invocation.notices()::warn);
    }

    /** How the command reads bodies. Exit 2 for a faulty schema. */
    public BodyCodec bodies(Invocation invocation) {
        return bodies(invocation, null);
    }

    /** For a command that sends one type of its schema and reads another. It asks before all else that reads. */
    BodyCodec bodies(Invocation invocation, @Nullable String type) {
        if (decoder != null && (decoder.isBlank() || bodyOptions.isGiven())) {
            throw new UsageException("--decode takes a command, and stands in place of --schema and --charset");
        }
        return invocation.bodies(() -> decoder == null
                ? bodyOptions.codec(invocation, type)
                : BodyCodec.ofDecoder(new CommandDecoder(decoder, invocation)));
    }

    public ReadRequest request(
            Invocation invocation, Destination from, ReadRequest.Mode mode, ReadRequest.Span span, long limit) {
        return new ReadRequest(from, mode, span, limit, force, invocation.driverOptions(), invocation.notices()::warn);
    }

    /** Opens the source on the chosen broker. */
    public Source read(Invocation invocation, Destination from, boolean takes, ReadRequest.Span span, long limit) {
        return read(
                invocation.broker(), request(invocation, from, ReadRequest.Mode.of(takes, isFiltered()), span, limit));
    }

    /** A look for which a message without its body is better than none. */
    Source glance(Invocation invocation, Destination from, long limit) {
        return open(
                invocation.broker(),
                request(invocation, from, ReadRequest.Mode.of(false, isFiltered()), ReadRequest.Span.BACKLOG, limit),
                false);
    }

    public static Source read(Broker broker, ReadRequest request) {
        return open(broker, request, true);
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
        Source source = guarded(opened, request, broker);
        return request.span() == ReadRequest.Span.BACKLOG ? ScanToEnd.ofBacklog(source, request) : source;
    }

    /** Every source that a driver opens passes through here, or it would never fetch more than one message. */
    static Source guarded(Source source, ReadRequest request, Broker broker) {
        return new AttemptBudget(source, request, broker);
    }

    /** For a command whose purpose is to remove what it reads. */
    static Source removing(Source source, Destination from, String instead) {
        if (!source.removes()) {
            source.close();
            throw cannotRemove(from, instead);
        }
        return source;
    }

    static Failure cannotRemove(Destination stream, String instead) {
        return new UnsupportedException(
                "messages cannot be removed from " + stream + ", which is a stream. " + instead);
    }

    /** The value of a {@code --count} option. */
    public static long count(@Nullable Long given, long absent) {
        if (given != null && given < 1) {
            throw new UsageException("--count must be at least 1");
        }
        return given == null ? absent : given;
    }

    static long count(@Nullable Long given, boolean all, long absent) {
        if (all && given != null) {
            throw new UsageException("--all and --count both say how many. Give one of them");
        }
        return all ? ReadRequest.UNLIMITED : count(given, absent);
    }
}
