package mqsh.cli.command.entity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.Batch;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.output.Result;
import mqsh.cli.support.Words;
import picocli.CommandLine.Command;

@Command(
        name = "purge",
        description = "Remove all waiting messages from queues. It asks first.",
        footer = {"mqsh queue purge orders --force", "mqsh queue purge --pattern '*.dead' --dry-run"})
final class PurgeQueues extends QueueRemoval {
    @Override
    Batch.Wording wording() {
        return new Batch.Wording("queue", "Purge", "Purged");
    }

    @Override
    boolean removesQueues() {
        return false;
    }

    @Override
    Result undone(Result missing) {
        return missing.with("purged", 0);
    }

    @Override
    void onMany(QueueBatch batch) {
        List<ObjectNode> outcomes =
                batch.act((queues, name, mayLose, outcome) -> outcome.put("purged", mayLose ? queues.purge(name) : 0));
        long purged = outcomes.stream()
                .mapToLong(outcome -> outcome.path("purged").asLong())
                .sum();
        batch.report(outcomes, Words.messages(purged) + " from ");
    }

    @Override
    Result onOne(Invocation invocation, QueueAdmin queues, String name, QueueAdmin.Depth depth) {
        String queue = "queue '" + name + "'";
        boolean mayHold = depth.messages() > 0 || depth.certainty() == QueueAdmin.Certainty.UNANSWERED;
        if (!options.isForced() && mayHold) {
            invocation.confirm(
                    queue + " "
                            + (depth.messages() > 0
                                    ? "holds " + Words.messages(depth.messages())
                                    : depth.riskOfDeleting()),
                    "Purge");
        }
        // An empty queue is not purged, because the user has not agreed to lose what may have arrived since the count.
        long purged = options.isForced() || mayHold ? queues.purge(name) : 0;
        return Result.of("Purged " + Words.messages(purged) + " from " + queue + ".")
                .with("name", name)
                .with("purged", purged);
    }
}
