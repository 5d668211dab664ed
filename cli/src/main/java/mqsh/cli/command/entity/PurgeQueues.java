package mqsh.cli.command.entity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.Batch;
import mqsh.cli.command.listing.BatchOptions;
import mqsh.cli.command.listing.QueueSurvey;
import mqsh.cli.command.listing.RowFilter;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.output.Result;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "purge",
        description = "Remove the messages that wait in queues. It asks first.",
        footer = {"mqsh queue purge orders --force", "mqsh queue purge --pattern '*.dead' --dry-run"})
final class PurgeQueues implements Action {
    @Parameters(paramLabel = "QUEUE", arity = "0..*", description = "The queues' names.")
    private List<Destination> named = new ArrayList<>();

    @Mixin
    private BatchOptions options = new BatchOptions();

    @Override
    public boolean writes() {
        return !options.isDryRun();
    }

    @Override
    public void run(Invocation invocation) {
        List<String> names = named.stream().map(QueueCommand::nameOf).toList();
        RowFilter filter = options.filter(invocation, "queue", !names.isEmpty());
        if (options.isAboutOne(names)) {
            purgeOne(invocation, names.get(0));
            return;
        }
        QueueBatch batch = new QueueBatch(invocation, options, filter, new Batch.Wording("queue", "Purge", "Purged"));
        if (batch.propose(names)) {
            List<ObjectNode> outcomes = batch.act(
                    false, (queues, name, mayLose, outcome) -> outcome.put("purged", mayLose ? queues.purge(name) : 0));
            long purged = outcomes.stream()
                    .mapToLong(outcome -> outcome.path("purged").asLong())
                    .sum();
            batch.report(outcomes, Words.messages(purged) + " from ");
        }
    }

    private void purgeOne(Invocation invocation, String name) {
        QueueAdmin queues = QueueSurvey.queues(invocation.broker());
        String queue = "queue '" + name + "'";
        QueueAdmin.Depth depth;
        try {
            depth = options.isForced() ? queues.depth(name) : queues.settledDepth(name, invocation.cancellation());
        } catch (Failure failure) {
            if (!options.ifExists() || !failure.is(ExitCode.NOT_FOUND)) {
                throw failure;
            }
            invocation
                    .out()
                    .result(Result.of("There is no " + queue + ".")
                            .with("name", name)
                            .with("purged", 0));
            return;
        }
        boolean mayHold = depth.messages() > 0 || depth.certainty() == QueueAdmin.Certainty.UNANSWERED;
        if (!options.isForced() && mayHold) {
            invocation.confirm(
                    queue + " "
                            + (depth.messages() > 0
                                    ? "holds " + Words.messages(depth.messages())
                                    : depth.riskOfDeleting()),
                    "Purge");
        }
        // Nobody agreed to lose what has arrived since the count.
        long purged = options.isForced() || mayHold ? queues.purge(name) : 0;
        invocation
                .out()
                .result(Result.of("Purged " + Words.messages(purged) + " from " + queue + ".")
                        .with("name", name)
                        .with("purged", purged));
    }
}
