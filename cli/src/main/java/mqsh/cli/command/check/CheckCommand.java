package mqsh.cli.command.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.check.Check.Step;
import mqsh.cli.command.check.Check.Verdict;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.management.RabbitMqHealth;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.CheckFailedException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.SilentExit;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Output;
import mqsh.cli.support.Suggestions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Check a broker's health, or its queues against limits. It exits 1 if a check fails. A check"
                + " that cannot be made never passes. For monitoring, add -o nagios or -o prometheus.",
        footer = {
            "mqsh check",
            "mqsh check --queue 'orders.*' --max-messages 1000 --min-consumers 1",
            "mqsh check --min-nodes 3 --min-certificate-days 14 -o nagios",
            "mqsh check --all-vhosts --max-messages 100000 -o prometheus"
        })
public final class CheckCommand implements Action.Reads {
    @Mixin
    private QueueLimits queues = new QueueLimits();

    @Mixin
    private BrokerExpectations expected = new BrokerExpectations();

    @Option(names = "--all-vhosts", description = "Check the queues, shovels and links of every virtual host.")
    private boolean allVhosts;

    @Option(
            names = "--checks",
            paramLabel = "NAME",
            split = ",",
            description = "Run only these: protocol, alarms, service, nodes, partitions, vhosts, feature-flags,"
                    + " shovels, federation (together: all), or quorum-critical. Default: all, or with --queue"
                    + " protocol and alarms.")
    private List<String> named = new ArrayList<>();

    @Option(names = "--skip", paramLabel = "NAME", split = ",", description = "Leave these checks out.")
    private List<String> skipped = new ArrayList<>();

    @Override
    public boolean reportsToMonitoring() {
        return true;
    }

    @Override
    public void run(Invocation invocation) {
        Output out = invocation.out();
        List<Check> checks = new ArrayList<>();
        QueueLimits.Findings found = QueueLimits.Findings.NONE;
        try {
            found = examine(invocation, checks);
        } catch (Failure failure) {
            if (!out.format().isForMonitoring() || failure instanceof CancelledException) {
                throw failure;
            }
            checks.add(Step.PROTOCOL.hiddenBy(failure));
        }
        MonitoringReport report = new MonitoringReport(checks, found.queues());
        switch (out.format()) {
            case NAGIOS -> {
                out.line(report.nagios());
                if (report.nagiosStatus() != 0) {
                    throw new SilentExit(report.nagiosStatus());
                }
                return;
            }
            case PROMETHEUS -> report.prometheus().forEach(out::line);
            case JSON -> out.json(checks.stream().map(Check::toJson).toList());
            default -> checks.forEach(check -> check.print(out));
        }
        conclude(checks);
    }

    private QueueLimits.Findings examine(Invocation invocation, List<Check> checks) {
        queues.validate();
        Set<Step> asked = expected.steps();
        asked.addAll(steps(named.stream().filter(name -> !name.equals("all")).toList()));
        Set<Step> steps = new TreeSet<>(asked);
        steps.addAll(
                named.contains("all") || (named.isEmpty() && !queues.namesQueues())
                        ? HealthChecks.USUAL
                        : named.isEmpty() ? List.of(Step.PROTOCOL, Step.ALARMS) : List.of());
        steps.removeAll(steps(skipped));
        if (!queues.isAsked() && steps.stream().allMatch(step -> step == Step.PROTOCOL && !asked.contains(step))) {
            throw new UsageException("no check is left to make");
        }
        Broker broker = invocation.broker();
        if (!queues.isAsked() && RabbitMqHealth.orOwn(broker).isEmpty() && !asked.contains(Step.PROTOCOL)) {
            throw broker.cannot("tell its health. Use its own protocol or console, or try: mqsh doctor");
        }
        HealthChecks health = new HealthChecks(broker, expected, allVhosts);
        for (Step step : steps) {
            invocation.cancellation().throwIfCancelled();
            Check check = health.make(step);
            if (check.verdict() == Verdict.SKIPPED && asked.contains(step)) {
                check = step.hiddenBy(new UnsupportedException(check.detail()));
            }
            checks.add(check);
            if (check.isCutOff() || (check.verdict() == Verdict.UNKNOWN && step == Step.PROTOCOL)) {
                return QueueLimits.Findings.NONE;
            }
        }
        QueueLimits.Findings found = queues.check(invocation, allVhosts);
        checks.addAll(found.checks());

        checks.removeIf(check -> check.isNotReported() && check.step() != Step.ALARMS);
        return found;
    }

    private static List<Step> steps(List<String> names) {
        Map<String, Step> known = new LinkedHashMap<>();
        Stream.concat(HealthChecks.USUAL.stream(), Stream.of(Step.QUORUM_CRITICAL))
                .forEach(step -> known.put(step.toString(), step));
        return names.stream()
                .map(name -> Optional.ofNullable(known.get(name.strip()))
                        .orElseThrow(() -> new UsageException("there is no check '" + name + "'")
                                .and(Suggestions.didYouMean(name, known.keySet()))
                                .and("Choose from " + String.join(", ", known.keySet()))))
                .toList();
    }

    /** A failed check decides the exit code ahead of one that could not be made. */
    private static void conclude(List<Check> checks) {
        List<Check> failed = checks.stream()
                .filter(check -> check.verdict() == Verdict.FAILED)
                .toList();
        if (!failed.isEmpty()) {
            throw new CheckFailedException(failed.stream().map(Check::summary).collect(joining("; ")));
        }
        List<Check> unknown = checks.stream()
                .filter(check -> check.verdict() == Verdict.UNKNOWN)
                .toList();
        if (!unknown.isEmpty()) {
            Check first = unknown.stream().filter(Check::isCutOff).findFirst().orElse(unknown.get(0));
            boolean avoidable = !first.isCutOff()
                    && unknown.stream()
                            .allMatch(check -> check.step().compareTo(Step.ALARMS) > 0
                                    && HealthChecks.USUAL.contains(check.step()));
            throw requireNonNull(first.obstacle())
                    .at("the " + first.step() + " check could not be made")
                    .and(
                            avoidable
                                    ? "To do without: --skip "
                                            + unknown.stream()
                                                    .map(check -> check.step().toString())
                                                    .collect(joining(","))
                                    : "");
        }
    }
}
