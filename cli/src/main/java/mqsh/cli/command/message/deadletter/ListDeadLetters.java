package mqsh.cli.command.message.deadletter;

import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.read.CountBy;
import mqsh.cli.command.message.read.DepthBeforeReading;
import mqsh.cli.command.message.read.ReadOptions;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.pipeline.Sources;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        description = "Count dead letters by origin and cause, and leave them where they are.",
        footer = {
            "mqsh dead-letters list orders.dlq",
            "mqsh dead-letters list error --reason TimeoutException --by .json.tenant",
            "mqsh dead-letters list orders.dlq --where '.json.tenant == \"acme\"' -o json"
        })
final class ListDeadLetters implements Action.Reads {
    @Mixin
    private DeadLetterOptions deadLetters = new DeadLetterOptions();

    @Option(names = "--by", paramLabel = "JQ", description = "Count by this jq value instead, such as .json.tenant.")
    private @Nullable String by;

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        CountBy countBy =
                by == null ? null : new CountBy(by, deadLetters.readOptions().bodies(invocation));
        DeadLetterGroups groups = new DeadLetterGroups();
        DeadLetterOptions.Scan scan = deadLetters.scan(invocation);
        Sink sink = Sink.of(
                countBy == null
                        ? delivery -> groups.count(scan.letter())
                        : delivery -> countBy.count(scan.failed(delivery)));
        long wanted = ReadOptions.count(deadLetters.count, ReadRequest.UNLIMITED);
        Pump pump = new Pump(sink, Limits.count(wanted), invocation.cancellation()).filtered(scan);
        DepthBeforeReading depth =
                DepthBeforeReading.of(invocation.broker(), deadLetters.queue, invocation.driverOptions());
        Source source = Sources.open(
                invocation.broker(), deadLetters.request(invocation, ReadRequest.Mode.BROWSE_MATCHING, wanted));
        CountBy.run(invocation, pump, source, countBy == null ? groups::print : countBy::print);
        scan.warnOfUnseen(invocation.notices());
        scan.checkOrigin(invocation.notices());
        depth.warnOfHeld(invocation.notices());
        if (countBy != null) {
            countBy.conclude(invocation.notices());
        }
    }
}
