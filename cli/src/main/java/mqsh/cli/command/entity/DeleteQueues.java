package mqsh.cli.command.entity;

import java.util.Set;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.Batch;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.output.Result;
import picocli.CommandLine.Command;

@Command(
        name = "delete",
        description = "Delete queues and their messages. It asks first, unless you name a single queue that has no"
                + " messages and no consumers.",
        footer = {
            "mqsh queue delete orders",
            "mqsh queue delete orders billing --force --if-exists",
            "mqsh queue delete --pattern 'tmp.*' --where '.messages == 0' --dry-run"
        })
final class DeleteQueues extends QueueRemoval {
    @Override
    Batch.Wording wording() {
        return new Batch.Wording("queue", "Delete", "Deleted");
    }

    @Override
    boolean removesQueues() {
        return true;
    }

    @Override
    Result undone(Result missing) {
        return missing.with("deleted", false);
    }

    @Override
    void onMany(QueueBatch batch) {
        batch.report(
                batch.act((queues, name, mayLose, outcome) -> {
                    delete(queues, name, mayLose);
                    outcome.put("deleted", true);
                }),
                "");
    }

    @Override
    Result onOne(Invocation invocation, QueueAdmin queues, String name, QueueAdmin.Depth depth) {
        String queue = "queue '" + name + "'";
        String risk = depth.riskOfDeleting();
        if (!options.isForced()) {
            String delayed = DelayedMessageRisk.ofDeleting(invocation, "", Set.of(name), false);
            String all = delayed.isEmpty()
                    ? risk
                    : (risk.isEmpty() ? "" : risk + ", and ") + "would take with it " + delayed;
            if (!all.isEmpty()) {
                invocation.confirm(queue + " " + all, "Delete");
            }
        }
        delete(queues, name, options.isForced() || !risk.isEmpty());
        return Result.of("Deleted " + queue + ".").with("name", name).with("deleted", true);
    }

    private static void delete(QueueAdmin queues, String name, boolean mayLose) {
        if (mayLose) {
            queues.delete(name);
        } else {
            queues.deleteEmpty(name);
        }
    }
}
