package mqsh.cli.command.entity;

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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        description = "Delete queues. It asks first, unless one is named that has no messages and no consumers.",
        footer = {
            "mqsh queue delete orders",
            "mqsh queue delete orders billing --force --if-exists",
            "mqsh queue delete --pattern 'tmp.*' --where '.messages == 0' --dry-run"
        })
final class DeleteQueues implements Action {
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
            deleteOne(invocation, names.get(0));
            return;
        }
        QueueBatch batch = new QueueBatch(invocation, options, filter, new Batch.Wording("queue", "Delete", "Deleted"));
        if (batch.propose(names)) {
            batch.report(
                    batch.act(true, (queues, name, mayLose, outcome) -> {
                        delete(queues, name, mayLose);
                        outcome.put("deleted", true);
                    }),
                    "");
        }
    }

    private void deleteOne(Invocation invocation, String name) {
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
                            .with("deleted", false));
            return;
        }
        String risk = depth.riskOfDeleting();
        if (!options.isForced() && !risk.isEmpty()) {
            invocation.confirm(queue + " " + risk, "Delete");
        }
        delete(queues, name, options.isForced() || !risk.isEmpty());
        invocation
                .out()
                .result(Result.of("Deleted " + queue + ".").with("name", name).with("deleted", true));
    }

    private static void delete(QueueAdmin queues, String name, boolean mayLose) {
        if (mayLose) {
            queues.delete(name);
        } else {
            queues.deleteEmpty(name);
        }
    }
}
