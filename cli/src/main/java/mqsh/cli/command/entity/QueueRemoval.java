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
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.output.Result;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * The shared part of {@code queue delete} and {@code queue purge}, which act on one queue or on a {@link QueueBatch}.
 */
abstract class QueueRemoval implements Action {
    @Parameters(paramLabel = "QUEUE", arity = "0..*", description = "The queues' names.")
    private List<Destination> named = new ArrayList<>();

    @Mixin
    BatchOptions options = new BatchOptions();

    abstract Batch.Wording wording();

    abstract boolean removesQueues();

    /** Adds the command's own field to the result for a queue that does not exist. */
    abstract Result undone(Result missing);

    abstract Result onOne(Invocation invocation, QueueAdmin queues, String name, QueueAdmin.Depth depth);

    abstract void onMany(QueueBatch batch);

    @Override
    public boolean writes() {
        return !options.isDryRun();
    }

    @Override
    public void run(Invocation invocation) {
        List<String> names = named.stream().map(QueueCommand::nameOf).toList();
        RowFilter filter = options.filter(invocation, "queue", !names.isEmpty());
        if (options.isAboutOne(names)) {
            options.actOnOne("queue", names.get(0), () -> invocation.out().result(runOnOne(invocation, names.get(0))));
            return;
        }
        QueueBatch batch = new QueueBatch(invocation, options, filter, wording(), removesQueues());
        if (batch.propose(names)) {
            onMany(batch);
        }
    }

    private Result runOnOne(Invocation invocation, String name) {
        QueueAdmin queues = QueueSurvey.queues(invocation.broker());
        QueueAdmin.Depth depth;
        try {
            depth = options.isForced() ? queues.depth(name) : queues.settledDepth(name, invocation.cancellation());
        } catch (NotFoundException failure) {
            if (!options.ifExists()) {
                throw failure;
            }
            return undone(Result.of("There is no queue '" + name + "'.").with("name", name));
        }
        return onOne(invocation, queues, name, depth);
    }
}
