package mqsh.cli.command.message.resend;

import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.ExchangeOptions;
import mqsh.cli.command.message.read.DepthBeforeReading;
import mqsh.cli.command.message.read.ReadOptions;
import mqsh.cli.command.message.send.SendOptions;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.RefusedException;
import mqsh.cli.output.Result;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pacer;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sources;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code move} and {@code copy} share. Either one handles at most the messages that were waiting when it began. */
abstract class TransferCommand implements Action {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue that holds the messages.")
    private Destination from;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "DEST",
            description = "The queue to send them to, or topic://NAME.")
    private @Nullable String destination;

    @Mixin
    private ExchangeOptions address = new ExchangeOptions();

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Stop after this many messages.")
    private @Nullable Long count;

    @Mixin
    private DestinationBrokerOptions other = new DestinationBrokerOptions();

    @Mixin
    private ReadOptions readOptions = new ReadOptions();

    @Mixin
    private ResendOptions resendOptions = new ResendOptions();

    /** Whether originals are removed. It is a method, since a script reuses a command only if all its fields are options. */
    abstract boolean takes();

    /** Whether the source is changed. The destination's read-only setting is checked separately. */
    @Override
    public boolean writes() {
        return takes() && !resendOptions.repairOptions().isDryRun();
    }

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ, DriverOption.Scope.SEND);
    }

    @Override
    public void run(Invocation invocation) {
        boolean takes = takes();
        String verb = takes ? "Moved" : "Copied";
        Destination to = address.destination(destination);
        long wanted = resendOptions.repairOptions().limit(count);
        boolean dryRun = resendOptions.repairOptions().isDryRun();
        RepairRun repairs = resendOptions.repairOptions().begin(invocation, readOptions.bodies(invocation));
        Predicate<Delivery> filter = repairs.following(readOptions.filter(invocation));
        Broker origin = invocation.broker(
                invocation.target(), writes(), invocation.driverOptions().in(DriverOption.Scope.READ));
        Broker target = invocation.broker(
                other.target(invocation), !dryRun, invocation.driverOptions().in(DriverOption.Scope.SEND));
        boolean sameBroker = origin.name().equals(target.name());
        // Moving scheduled messages into their own queue is allowed: it delivers them now.
        if (sameBroker
                && !invocation.driverOptions().has(DriverOption.SCHEDULED)
                && (target.canonical(to).equals(origin.canonical(from))
                        || to.equals(new Destination.Exchange("", from.name())))) {
            throw new RefusedException(
                    from + " is both the source and the destination. Name another, or another broker with --to-url");
        }
        if (takes) {
            MoveSafety.require(origin, target, to, readOptions.force());
        }
        ReadRequest request = readOptions.request(
                invocation,
                from,
                ReadRequest.Mode.of(writes(), readOptions.isFiltered()),
                ReadRequest.Span.BACKLOG,
                wanted);
        DepthBeforeReading depth = DepthBeforeReading.of(origin, from, invocation.driverOptions());
        PublishSink.Addressing addressing = resendOptions.addressing(
                invocation,
                repairs,
                delivery -> address.forResending(to, delivery.message()),
                UnaryOperator.identity());
        String where = " from " + from + " to " + to + (sameBroker ? "" : " on " + target.name());
        long sent;
        try (PublishSink sink = resendOptions.sink(invocation, target, readOptions.force(), addressing)) {
            Pacer pacer = resendOptions.sendOptions().pacer();
            sink.expect(to, readOptions.isFiltered() ? 0 : Math.min(depth.ready(), wanted));
            if (dryRun) {
                if (takes) {
                    MoveSafety.requireRemovable(origin, from);
                }
                DryRun run = new DryRun(invocation, repairs, addressing, sink);
                sent = run.run(repairs.read(origin, request.preserving(takes)), filter, wanted);
                run.report(Result.of("Would " + (takes ? "move " : "copy ") + Words.messages(sent) + where + ".")
                        .with(verb.toLowerCase(Locale.ROOT), sent));
            } else {
                Pump pump = new Pump(sink, Limits.count(wanted), invocation.cancellation())
                        .taking(takes)
                        .filtered(filter)
                        .paced(pacer);
                Source source = repairs.read(origin, request);
                resendOptions.run(
                        invocation,
                        pump,
                        takes ? Sources.requireRemoving(source, from, "Use copy") : source,
                        repairs,
                        () -> sink.account(verb) + (takes ? ". No others were removed from " + from : ""));
                invocation.out().result(repairs.counted(SendOptions.result(verb, sink, where, target)));
                sent = sink.done();
            }
        }
        depth.warnOfHeld(invocation.notices());
        repairs.leftInSource().conclude(invocation.notices(), sent);
    }
}
