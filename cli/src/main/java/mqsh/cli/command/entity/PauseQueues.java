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
import mqsh.cli.driver.admin.Pausing;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.output.Column;
import mqsh.cli.output.Result;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code queue pause} and {@code queue resume}. */
abstract class PauseQueues implements Action {
    @Parameters(paramLabel = "QUEUE", arity = "0..*", description = "The queues' names.")
    private List<Destination> named = new ArrayList<>();

    @Mixin
    private BatchOptions options = new BatchOptions();

    private final boolean pauses;

    private PauseQueues(boolean pauses) {
        this.pauses = pauses;
    }

    @Command(
            name = "pause",
            description = "Stop queues from delivering, on ActiveMQ or Artemis. They still accept new messages.",
            footer = {"mqsh queue pause orders", "mqsh queue pause --pattern 'orders.*' --force"})
    static final class Pause extends PauseQueues {
        Pause() {
            super(true);
        }
    }

    @Command(
            name = "resume",
            description = "Let paused queues deliver again.",
            footer = {"mqsh queue resume orders", "mqsh queue resume --where '.state == \"paused\"' --force"})
    static final class Resume extends PauseQueues {
        Resume() {
            super(false);
        }
    }

    @Override
    public boolean writes() {
        return !options.isDryRun();
    }

    @Override
    public void run(Invocation invocation) {
        List<String> names = named.stream().map(QueueCommand::nameOf).toList();
        RowFilter filter = options.filter(invocation, "queue", !names.isEmpty());
        Pausing pausing = invocation.require(
                Pausing.class,
                "pause queues, which is for ActiveMQ and Artemis. Stop the consumers instead: mqsh consumer list");
        QueueAdmin queues = QueueSurvey.queues(invocation.broker());
        Batch batch = new Batch(
                invocation,
                options,
                pauses
                        ? new Batch.Wording("queue", "Pause", "Paused")
                        : new Batch.Wording("queue", "Resume", "Resumed"));
        if (options.isAboutOne(names) && !options.ifExists()) {
            pausing.setPaused(names.get(0), pauses);
            invocation
                    .out()
                    .result(Result.of((pauses ? "Paused" : "Resumed") + " queue '" + names.get(0) + "'.")
                            .with("name", names.get(0))
                            .with("paused", pauses));
        } else {
            if (names.isEmpty()) {
                batch.add(options.requireSome(
                        invocation,
                        "queue",
                        filter,
                        filter.select(queues.list(), RowFilter.NAME, invocation.notices())));
            }
            batch.add(names, queues::show);
            if (!batch.propose(
                    () -> "",
                    names.isEmpty(),
                    Column.of("NAME", "name"),
                    Column.of("STATE", "state"),
                    Column.of("MESSAGES", "messages"),
                    Column.of("CONSUMERS", "consumers"))) {
                return;
            }
            batch.report(
                    batch.act(false, broker -> (row, outcome) -> {
                        pausing.setPaused(row.path("name").asText(), pauses);
                        outcome.put("paused", pauses);
                    }),
                    "");
        }
        if (pauses && !pausing.outlastsRestart()) {
            invocation.notices().info("A restart of the broker ends the pause.");
        }
    }
}
