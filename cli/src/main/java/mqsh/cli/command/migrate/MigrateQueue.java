package mqsh.cli.command.migrate;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.entity.ArgumentOptions;
import mqsh.cli.command.entity.QueueCommand;
import mqsh.cli.command.listing.QueueSurvey;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.admin.QueueRebuilding;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Result;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.pipeline.Sources;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "migrate",
        description = "Change a queue's type or arguments, and keep its name, bindings and messages. Stop its"
                + " consumers first. If the command is interrupted, run it again to finish.",
        footer = {
            "mqsh queue migrate orders --arg x-queue-type=quorum",
            "mqsh queue migrate orders --arg x-message-ttl=1h --without x-max-priority --dry-run"
        })
public final class MigrateQueue implements Action {
    /** How long the broker may take to release the lock of a run that was killed. */
    private static final Duration LOCK_WAIT = Duration.ofSeconds(5);

    /** RabbitMQ may release a killed run's lock while it is still creating the last queue that the run declared. */
    private static final Duration LAST_REQUEST = Duration.ofSeconds(2);

    @Parameters(paramLabel = "QUEUE", description = "The queue's name.")
    private Destination queue;

    @Option(names = "--type", paramLabel = "TYPE", description = "The new type: classic, quorum or stream.")
    private @Nullable String type;

    @Mixin
    private ArgumentOptions arguments = new ArgumentOptions();

    @Option(names = "--without", paramLabel = "NAME", description = "Remove this argument. May be repeated.")
    private List<String> without = new ArrayList<>();

    @Mixin
    private DropOptions drops = new DropOptions();

    @Option(names = "--dry-run", description = "Check and show what would change, and change nothing.")
    private boolean dryRun;

    @Option(names = "--force", description = "Do not ask for confirmation.")
    private boolean force;

    @Override
    public boolean writes() {
        return !dryRun;
    }

    @Override
    public void run(Invocation invocation) {
        String name = QueueCommand.nameOf(queue);
        FieldTable given = given();
        QueueRebuilding rebuilding = invocation.require(
                QueueRebuilding.class,
                "migrate a queue, which is for AMQP 0-9-1 brokers. Create another queue, and use move");
        VhostView view =
                new VhostView(invocation.management(), invocation.management().identity());
        if (dryRun) {
            migrate(invocation, view, name, given, null);
            return;
        }
        if (view.queue(name).isEmpty()
                && view.exchange(HoldingQueues.exchangeName(name)).isEmpty()) {
            QueueSurvey.queues(invocation.broker()).depth(name);
        }
        try (QueueRebuilding.Lock lock = lock(invocation, rebuilding, name)) {
            migrate(invocation, view, name, given, lock);
        }
    }

    private FieldTable given() {
        FieldTable given = arguments.ofQueue();
        String typeArgument = QueueArgument.QUEUE_TYPE.argument();
        if (type != null && given.get(typeArgument) != null && !type.equals(given.text(typeArgument))) {
            throw new UsageException("--type and --arg " + typeArgument + " name different types. Keep one");
        }
        given = type == null ? given : given.with(typeArgument, FieldValue.of(type));
        for (String name : without) {
            if (given.get(name) != null) {
                throw new UsageException(name + " is both set and left out. Keep one");
            }
        }
        given.entries().forEach((name, value) -> {
            String problem = QueueArgument.ofArgument(name)
                    .map(known -> known.problemWith(value))
                    .orElse(null);
            if (problem != null) {
                throw new UsageException(name + ": " + problem);
            }
        });
        return given;
    }

    private static QueueRebuilding.Lock lock(Invocation invocation, QueueRebuilding rebuilding, String name) {
        for (Deadline deadline = Deadline.after(LOCK_WAIT); ; ) {
            boolean last = deadline.passed();
            Optional<QueueRebuilding.Lock> lock = rebuilding.lock(HoldingQueues.named(name, "lock"));
            if (lock.isPresent()) {
                return lock.get();
            }
            if (last) {
                throw new RefusedException("another mqsh is migrating queue '" + name
                        + "'. If its machine has died, the broker will notice within two heartbeats");
            }
            invocation.cancellation().sleepOrThrow(Cancellation.SLICE);
        }
    }

    /** @param lock null in a dry run */
    private void migrate(
            Invocation invocation, VhostView view, String name, FieldTable given, QueueRebuilding.@Nullable Lock lock) {
        HoldingQueues unfinished = unfinished(view, name, lock);
        if (unfinished == null) {
            begin(invocation, view, name, given, lock);
            return;
        }
        QueueDefinition wanted = unfinished.wanted();
        if (!HoldingQueues.areSame(wanted, MigrationPlan.changed(wanted, given, without))) {
            throw new RefusedException("an earlier migration of queue '" + name + "', to " + describe(wanted)
                    + ", is unfinished. Finish it first: mqsh queue migrate " + Words.shellWord(name));
        }
        if (lock == null) {
            invocation
                    .out()
                    .result(result(
                            "Would finish the migration of queue '" + name + "' to " + describe(wanted),
                            wanted,
                            false));
            return;
        }
        if (view.queue(name)
                .filter(current -> !HoldingQueues.areSame(current, wanted))
                .isPresent()) {
            ask(invocation, name);
        }
        invocation.notices().info("Finishing an earlier migration.");
        if (!view.server().embedded()) {
            invocation.cancellation().sleepOrThrow(LAST_REQUEST);
        }
        finish(invocation, new Migration(invocation, lock, view, unfinished, drops), unfinished);
    }

    /**
     * The unfinished migration of this queue, or null if there is none. If an earlier run left only its exchange or
     * trial queue, those are deleted.
     */
    private static @Nullable HoldingQueues unfinished(
            VhostView view, String name, QueueRebuilding.@Nullable Lock lock) {
        HoldingQueues recorded = view.exchange(HoldingQueues.exchangeName(name))
                .map(HoldingQueues::recordedIn)
                .orElse(null);
        String trial = HoldingQueues.named(name, "trial");
        List<String> standing = Stream.of(HoldingQueues.backlogName(name), HoldingQueues.arrivalsName(name), trial)
                .filter(part -> view.queue(part).isPresent())
                .toList();
        if (recorded == null) {
            if (!standing.isEmpty()) {
                throw new RefusedException("mqsh needs the name of queue '" + standing.get(0)
                        + "', and has no record of creating it. Move its messages elsewhere, and delete it");
            }
            return null;
        }
        if (standing.contains(HoldingQueues.backlogName(name)) || standing.contains(HoldingQueues.arrivalsName(name))) {
            return recorded;
        }
        if (lock != null) {
            lock.deleteQueue(trial);
            lock.deleteExchange(recorded.exchange().name());
        }
        return null;
    }

    private void begin(
            Invocation invocation, VhostView view, String name, FieldTable given, QueueRebuilding.@Nullable Lock lock) {
        if (given.isEmpty() && without.isEmpty()) {
            throw new UsageException("say what to change, with --arg NAME=VALUE, --type or --without");
        }
        QueueAdmin.Depth depth = QueueSurvey.queues(invocation.broker()).depth(name);
        QueueDefinition old = view.queue(name)
                .orElseThrow(
                        () -> new NotFoundException(view.api().name() + " has no queue '" + name + "'. Check --api"));
        without.forEach(argument -> requireNoTypo(argument, old));
        QueueDefinition wanted = MigrationPlan.changed(old, given, without);
        if (HoldingQueues.areSame(MigrationPlan.changed(old, FieldTable.EMPTY, List.of()), wanted)) {
            invocation
                    .out()
                    .result(result("Nothing to change: queue '" + name + "' has " + describe(wanted), wanted, false));
            return;
        }
        MigrationPlan plan = new MigrationPlan(view, old, wanted);
        HoldingQueues holding = plan.check(depth);
        if (view.api().health("alarms").has("alarms")) {
            throw new RefusedException(
                    invocation.broker().name() + " is blocking publishers, for want of memory or disk");
        }
        if (wanted.isStream() && !drops.letsStreamsDrop() && depth.messages() > 0) {
            requireFitForStream(invocation, name);
        }
        // Browsing a quorum queue can send dead letters to its tail.
        if (lock != null
                && depth.messages() > 0
                && !old.isQuorum()
                && view.server().hidesAmqp1Parts()) {
            noticeConvertedMessages(invocation, name);
        }
        if (!plan.policyChange().isEmpty()) {
            invocation.notices().warn(plan.policyChange());
        }
        String job = "queue '" + name + "', with " + Words.messages(depth.messages()) + " and "
                + Words.count(view.bindings(name, name).size(), "binding") + ", to " + describe(wanted);
        if (lock == null) {
            invocation
                    .out()
                    .result(result("Would migrate " + job, wanted, false).with("messages", depth.messages()));
            return;
        }
        invocation.notices().info("Migrating " + job + ".");
        ask(invocation, name);
        Migration migration = new Migration(invocation, lock, view, holding, drops);
        // The user may have taken a long time to answer, so check again.
        plan.check(QueueSurvey.queues(invocation.broker()).depth(name));
        migration.prepare();
        finish(invocation, migration, holding);
    }

    /** Refuses a likely typo. An argument that is simply absent is no error, so that the same command can run twice. */
    private static void requireNoTypo(String argument, QueueDefinition queue) {
        Set<String> present = queue.arguments().entries().keySet();
        if (!present.contains(argument)
                && QueueArgument.ofArgument(argument).isEmpty()
                && Suggestions.closest(argument, present).isPresent()) {
            throw new UsageException("queue '" + queue.name() + "' has no argument " + argument)
                    .and(Suggestions.didYouMean(argument, present));
        }
    }

    /**
     * Browses the queue first, so that the migration does not stop halfway. Messages that the browse does not reach are
     * checked as they move.
     */
    private void requireFitForStream(Invocation invocation, String name) {
        Sink check = Sink.of(delivery -> drops.requireFitForStream(delivery.message()));
        try {
            browse(invocation, browsing(invocation, name, ReadRequest.UNLIMITED), check);
        } catch (RefusedException failure) {
            invocation.notices().info("Not every message could be checked beforehand for what a stream drops.");
        }
    }

    /** Has the driver warn, before the user is asked, if the first messages were published over AMQP 1.0. */
    private static void noticeConvertedMessages(Invocation invocation, String name) {
        try {
            browse(invocation, browsing(invocation, name, ReadRequest.FEW).preserving(), Sink.of(delivery -> {}));
        } catch (RefusedException | UnsupportedException mayNotBrowse) {
            // The migration itself never browses.
        }
    }

    private static ReadRequest browsing(Invocation invocation, String name, long limit) {
        return new ReadRequest(
                new Destination.Queue(name),
                ReadRequest.Mode.BROWSE,
                ReadRequest.Span.BACKLOG,
                limit,
                false,
                DriverOptions.NONE,
                invocation.notices()::warn);
    }

    private static void browse(Invocation invocation, ReadRequest request, Sink sink) {
        new Pump(sink, Limits.count(request.limit()), invocation.cancellation())
                .taking(false)
                .run(Sources.open(invocation.broker(), request));
        invocation.cancellation().throwIfCancelled();
    }

    private void ask(Invocation invocation, String name) {
        String risk =
                "queue '" + name + "' will be absent for a moment, and what is sent to it then by name, through the"
                        + " default exchange, is lost. mqsh cannot see such publishers";
        if (force) {
            invocation.notices().info(Character.toUpperCase(risk.charAt(0)) + risk.substring(1) + ".");
        } else {
            invocation.confirm(risk, "Migrate");
        }
    }

    private static void finish(Invocation invocation, Migration migration, HoldingQueues holding) {
        try {
            migration.finish();
        } catch (Failure failure) {
            throw failure.withMessage()
                    .and("The migration is unfinished: messages wait in '"
                            + holding.backlog().name() + "' and '"
                            + holding.arrivals().name() + "'. To finish it, run the same command again")
                    .and(migration.lost() == 0 ? "" : "Also, " + loss(migration));
        }
        long absent = migration.absence().toMillis();
        invocation
                .out()
                .result(result(
                                "Migrated queue '" + holding.wanted().name() + "' with "
                                        + Words.messages(migration.restored())
                                        + (migration.absence().isZero()
                                                ? ""
                                                : "; the name was absent for " + absent + " ms"),
                                holding.wanted(),
                                true)
                        .with("messages", migration.restored())
                        .with("absent_ms", absent)
                        .with("overtaken", migration.overtaken())
                        .with("lost", migration.lost()));
        if (migration.overtaken() > 0) {
            invocation
                    .notices()
                    .info(Words.messages(migration.overtaken())
                            + " that arrived as the bindings moved back may be duplicated, or behind newer ones.");
        }
        if (migration.lost() > 0) {
            throw new UnexpectedException("the migration is finished, but " + loss(migration));
        }
    }

    private static String loss(Migration migration) {
        return "the broker deleted at least " + Words.messages(migration.lost())
                + " with the queue, sent to it by name in its last moment";
    }

    private static Result result(String sentence, QueueDefinition queue, boolean migrated) {
        return Result.of(sentence + ".")
                .with("name", queue.name())
                .with("migrated", migrated)
                .with("type", queue.type())
                .with("arguments", Json.tree(queue.arguments()));
    }

    private static String describe(QueueDefinition queue) {
        return queue.arguments().canonical().entries().entrySet().stream()
                .map(argument -> argument.getKey() + "=" + argument.getValue())
                .collect(Collectors.joining(" "));
    }
}
