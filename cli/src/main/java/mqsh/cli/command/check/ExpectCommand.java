package mqsh.cli.command.check;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.child.Child;
import mqsh.cli.command.child.TrailingCommand;
import mqsh.cli.command.message.ExchangeOptions;
import mqsh.cli.command.message.read.PrintOptions;
import mqsh.cli.command.message.read.ReadOptions;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.CheckFailedException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Console;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.ScanToEnd;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.pipeline.Where;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "expect",
        description = "In a test, fail unless the expected messages arrive. It takes and prints the messages that"
                + " match, and leaves the rest.",
        footer = {
            "mqsh expect orders --where '.json.status == \"paid\"'",
            "mqsh expect -e events -k 'order.#' --count 2 -- ./place-order.sh",
            "mqsh expect orders.dead --none --timeout 2s"
        })
public final class ExpectCommand implements Action.Writes {
    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "DEST [-- COMMAND]",
            hideParamSyntax = true,
            description = "A queue, or topic://NAME. COMMAND starts once mqsh is listening, and must succeed.")
    private List<String> arguments = new ArrayList<>();

    @Mixin
    private ExchangeOptions address = new ExchangeOptions();

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Expect at least this many messages (default: 1).")
    private @Nullable Long count;

    @Option(names = "--exactly", description = "Also fail if more arrive. It then waits for the whole time-out.")
    private boolean exactly;

    @Option(names = "--none", description = "Fail if any message arrives before the time-out.")
    private boolean none;

    @Option(
            names = {"-t", "--timeout"},
            paramLabel = "TIME",
            description = "How long to wait, from the end of COMMAND if there is one (default: 5s).")
    private Duration timeout = Duration.ofSeconds(5);

    @Mixin
    private ReadOptions selection = new ReadOptions();

    @Mixin
    private PrintOptions printing = new PrintOptions();

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        TrailingCommand given = TrailingCommand.of(spec, arguments, 1);
        Destination from = address.destination(
                given.before().isEmpty() ? null : given.before().get(0));
        if (none && count != null) {
            throw new UsageException("--none and --count both say how many. Give one of them");
        }
        long wanted = none || (exactly && count != null && count == 0) ? 0 : ReadOptions.count(count, 1);
        // One message too many is enough to fail.
        boolean provesAbsence = none || exactly;
        long limit = provesAbsence ? wanted + 1 : wanted;
        Sink sink = printing.sink(invocation, selection);
        Where where = selection.filter(invocation);
        MismatchSamples misses = new MismatchSamples(where);
        Pump pump = new Pump(sink, Limits.count(limit), invocation.cancellation()).filtered(misses);
        Source source = selection.read(
                invocation, from, true, provesAbsence ? ReadRequest.Span.WATCH : ReadRequest.Span.PULL, limit);
        boolean shared = invocation.broker().holdsMessages(from)
                || invocation.driverOptions().has(DriverOption.DURABLE);
        OtherConsumerWatch others = provesAbsence && !selection.force() && shared ? watchAlone(source, from) : null;
        if (given.command().isEmpty() && !from.holdsMessages()) {
            invocation
                    .notices()
                    .info("Listening to " + from + " on " + invocation.broker().name() + ".");
        }
        try (Child command = start(given.command(), source, invocation)) {
            ScanToEnd scan = ScanToEnd.after(
                    () -> timeLeft(command), others == null ? source : others, from, invocation.broker());
            pump.runToEnd(scan, "Took");
            int status = command == null ? 0 : command.await(invocation.cancellation());
            invocation.cancellation().throwIfCancelled();
            String problem = status == 0
                    ? problem(from, wanted, sink.done())
                    : "the command '" + given.command().get(0) + "' ended with status " + status;
            if (problem != null) {
                misses.show(invocation.notices());
                throw new CheckFailedException(problem).and(misses.summary());
            }
            if (provesAbsence && where != null && where.errors() > 0) {
                throw new CheckFailedException("cannot tell whether " + Words.messages(where.errors()) + " from " + from
                        + " would match, because --where failed: " + where.firstError());
            }
            if (provesAbsence && !selection.force() && !shared && scan.isUnproven()) {
                throw new RefusedException("mqsh cannot know that nothing else reached " + from
                                + ": messages came faster than they were read")
                        .and("Narrow what is watched, or add --force to judge by what mqsh sees");
            }
            if (others != null && (others.doubt() != null || scan.isUnproven())) {
                throw unknowable(
                        from,
                        requireNonNullElse(others.doubt(), "the broker does not say whether more messages wait there"));
            }
        }
        invocation.notices().info("As expected: " + Words.messages(wanted) + " from " + from + ".");
    }

    private static OtherConsumerWatch watchAlone(Source source, Destination from) {
        try {
            OtherConsumerWatch watch = new OtherConsumerWatch(source);
            String doubt = watch.doubt();
            if (doubt != null) {
                throw unknowable(from, doubt);
            }
            return watch;
        } catch (Failure failure) {
            source.close();
            throw failure;
        }
    }

    private static Failure unknowable(Destination from, String why) {
        return new RefusedException("mqsh cannot know that nothing else reached " + from + ": " + why)
                .and(
                        "Watch its exchange with -e, or a topic or a queue of the test's own; or add --force to judge by what mqsh sees");
    }

    /** Starts the child command. Its output goes to standard error, so that standard output holds only messages. */
    private static @Nullable Child start(List<String> command, Source source, Invocation invocation) {
        if (command.isEmpty()) {
            return null;
        }
        Console console = invocation.console();
        Console aside = new Console(
                console.in(),
                console.err(),
                console.err(),
                console.inIsTerminal(),
                console.errIsTerminal(),
                console.errIsTerminal(),
                console.inputIsData());
        try {
            return Child.start(command, invocation.session().withConsole(aside), invocation.cancellation());
        } catch (Failure failure) {
            source.close();
            throw failure;
        }
    }

    private @Nullable Duration timeLeft(@Nullable Child child) {
        Integer status = child == null ? Integer.valueOf(0) : child.status();
        if (status == null) {
            return null;
        }
        return status == 0 ? timeout : Duration.ZERO;
    }

    private @Nullable String problem(Destination from, long wanted, long arrived) {
        if (arrived == wanted) {
            return null;
        }
        String noun = selection.isFiltered() ? "matching message" : "message";
        String expected =
                "expected " + (wanted == 0 ? "no " + noun : (exactly ? "exactly " : "") + Words.count(wanted, noun))
                        + " from " + from;
        if (arrived > wanted) {
            return expected + ", but " + (wanted == 0 ? "one" : "one more") + " arrived";
        }
        return expected + " within " + Durations.format(timeout) + ", but "
                + (arrived == 0 ? "none" : "only " + arrived) + " arrived";
    }
}
