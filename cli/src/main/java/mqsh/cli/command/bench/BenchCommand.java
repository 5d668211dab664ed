package mqsh.cli.command.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.entity.ArgumentOptions;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UnconfirmedPublishing;
import mqsh.cli.error.CheckFailedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.load.LoadFigures;
import mqsh.cli.load.LoadPlan;
import mqsh.cli.load.LoadRun;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "bench",
        description = "Measure a broker's throughput and latency. It sends messages through a temporary queue, and"
                + " also counts any that are lost, duplicated or reordered.",
        footer = {
            "mqsh bench --duration 5s",
            "mqsh bench --publishers 4 --consumers 4 --size 1kB --arg x-queue-type=quorum",
            "mqsh bench --rate 5000 --min-rate 4900 --max-p99 50ms -o json"
        })
public final class BenchCommand implements Action.Writes {
    @Mixin
    private LoadOptions load = new LoadOptions();

    @Option(names = "--no-confirms", description = "Do not ask the broker to confirm (AMQP).")
    private boolean noConfirms;

    @Mixin
    private ArgumentOptions arguments = new ArgumentOptions();

    @Option(names = "--min-rate", paramLabel = "N", description = "Exit 1 if fewer messages a second get through.")
    private double minRate;

    @Option(
            names = "--max-p99",
            paramLabel = "TIME",
            description = "Exit 1 if the 99th percentile of latency is above this.")
    private @Nullable Duration maxP99;

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.SEND);
    }

    @Override
    public void run(Invocation invocation) {
        Broker broker = invocation.broker();
        boolean confirms = broker.can(Broker.Ability.CONFIRM);
        Publishing publishing = noConfirms && confirms
                ? broker.require(UnconfirmedPublishing.class, "send without confirms. Leave out --no-confirms")
                : broker.require(Publishing.class, "send messages");
        BenchDestination destination = new BenchDestination(broker);
        LoadPlan plan = load.plan(destination.destination());
        if (maxP99 != null && plan.consumers() == 0) {
            throw new UsageException("--max-p99 needs a consumer to measure latency with");
        }
        BenchReport report = new BenchReport(invocation, plan, confirms && !noConfirms);
        LoadFigures figures;
        try (BenchDestination.Lease unused = destination.create(arguments.ofQueue(), plan.duration())) {
            report.begin(broker.name());
            figures = new LoadRun(plan, invocation.cancellation(), report::live)
                    .run(publishing, request(invocation), () -> listen(invocation, plan.destination()));
        } finally {
            invocation.notices().clearStatus();
        }
        report.end(figures);
        invocation.cancellation().throwIfCancelled();
        judge(plan, figures);
    }

    /** Ctrl-C does not cancel the publishers, so that the messages in flight are still confirmed and counted. */
    private static PublishRequest request(Invocation invocation) {
        return PublishRequest.plain(invocation.driverOptions(), new Cancellation(), invocation.notices()::warn);
    }

    private static Source listen(Invocation invocation, Destination from) {
        return invocation
                .require(Reading.class, "read messages. Use --consumers 0")
                .read(new ReadRequest(
                        from,
                        ReadRequest.Mode.TAKE,
                        ReadRequest.Span.PULL,
                        ReadRequest.UNLIMITED,
                        /* force= */ true, // The queue is this run's own.
                        invocation.driverOptions(),
                        invocation.notices()::warn));
    }

    private void judge(LoadPlan plan, LoadFigures figures) {
        List<String> faults = new ArrayList<>();
        double rate = plan.consumers() == 0 ? figures.sendRate() : figures.receiveRate();
        if (figures.lost() > 0) {
            faults.add(Words.messages(figures.lost()) + " never arrived");
        }
        if (rate < minRate) {
            faults.add("the rate of " + BenchReport.perSecond(rate) + " is below --min-rate "
                    + BenchReport.perSecond(minRate));
        }
        if (maxP99 != null && figures.latencyMillis(99) > maxP99.toMillis()) {
            faults.add("the 99th percentile of " + BenchReport.millis(figures.latencyMillis(99))
                    + " is above --max-p99 " + BenchReport.millis((double) maxP99.toMillis()));
        }
        if (!faults.isEmpty()) {
            throw new CheckFailedException(String.join("; ", faults));
        }
    }
}
