package mqsh.cli.command.entity;

import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.command.listing.QueueSurvey;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.output.Column;
import mqsh.cli.output.Result;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Words;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.QueueArgument;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "queue",
        description = "List, show, create, delete and purge queues.",
        subcommands = {
            QueueCommand.ListAll.class,
            QueueCommand.Show.class,
            QueueCommand.Create.class,
            QueueCommand.Delete.class,
            QueueCommand.Purge.class
        },
        footer = {"mqsh queue list", "mqsh queue create orders --arg x-message-ttl=1h"})
public final class QueueCommand {
    private static QueueAdmin queues(Invocation invocation) {
        return QueueSurvey.queues(invocation.broker());
    }

    /** The QUEUE argument, which may be written as a DEST. */
    static final class Named {
        @Parameters(paramLabel = "QUEUE", description = "The queue's name.")
        private Destination queue;

        String name() {
            if (!queue.holdsMessages()) {
                throw Failure.usage(queue + " is not a queue. Name one");
            }
            return queue.name();
        }

        @Override
        public String toString() {
            return "queue '" + name() + "'";
        }
    }

    @Command(
            name = "list",
            description = "List the queues.",
            footer = {
                "mqsh queue list --pattern 'orders.*' --sort -messages",
                "mqsh queue list --where '.messages > 0 and .consumers == 0' --all-vhosts",
                "mqsh queue list --columns name,messages,policy -o json"
            })
    static final class ListAll implements Action.Reads {
        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            listing.print(
                    invocation,
                    QueueSurvey.of(invocation, listing),
                    Column.of("NAME", "name"),
                    Column.of("TYPE", "type"),
                    Column.of("MESSAGES", "messages"),
                    Column.of("UNACKED", "messages_unacknowledged"),
                    Column.of("CONSUMERS", "consumers"),
                    Column.of("ARGUMENTS", "arguments"));
        }
    }

    @Command(name = "show", description = "Show a queue's settings and counts.", footer = "mqsh queue show orders")
    static final class Show implements Action.Reads {
        @Mixin
        private Named queue = new Named();

        @Override
        public void run(Invocation invocation) {
            invocation
                    .out()
                    .details(
                            queues(invocation).show(queue.name()),
                            "name",
                            "vhost",
                            "type",
                            "durable",
                            "auto_delete",
                            "exclusive",
                            "messages",
                            "messages_ready",
                            "messages_unacknowledged",
                            "consumers",
                            "arguments",
                            "policy",
                            "effective_policy_definition",
                            "state");
        }
    }

    @Command(
            name = "create",
            description = "Create a durable queue. If the same queue exists, nothing changes.",
            footer = {
                "mqsh queue create orders",
                "mqsh queue create orders --type quorum --arg x-dead-letter-exchange=dead --arg x-max-length=1000"
            })
    static final class Create implements Action.Writes {
        @Mixin
        private Named queue = new Named();

        @Option(names = "--type", paramLabel = "TYPE", description = "classic, quorum or stream.")
        private @Nullable String type;

        @Mixin
        private Arguments arguments = new Arguments();

        @Override
        public void run(Invocation invocation) {
            FieldTable given = arguments.ofQueue();
            queues(invocation)
                    .create(
                            queue.name(),
                            type == null
                                    ? given
                                    : given.with(QueueArgument.QUEUE_TYPE.argument(), FieldValue.of(type)));
            invocation.out().result(Result.of("Declared " + queue + ".").with("name", queue.name()));
        }
    }

    @Command(
            name = "delete",
            description = "Delete a queue. It asks first if the queue holds messages or has consumers.",
            footer = {"mqsh queue delete orders", "mqsh queue delete orders --force --if-exists"})
    static final class Delete implements Action.Writes {
        @Mixin
        private Named queue = new Named();

        @Option(names = "--force", description = "Do not ask.")
        private boolean force;

        @Option(names = "--if-exists", description = "A queue that does not exist is no error.")
        private boolean ifExists;

        @Override
        public void run(Invocation invocation) {
            QueueAdmin queues = queues(invocation);
            QueueAdmin.Depth depth;
            try {
                depth = force
                        ? queues.depth(queue.name())
                        : queues.settledDepth(queue.name(), invocation.cancellation());
            } catch (Failure failure) {
                if (!ifExists || !failure.is(ExitCode.NOT_FOUND)) {
                    throw failure;
                }
                invocation
                        .out()
                        .result(Result.of("There is no " + queue + ".")
                                .with("name", queue.name())
                                .with("deleted", false));
                return;
            }
            String risk = depth.riskOfDeleting();
            if (!force && !risk.isEmpty()) {
                invocation.confirm(queue + " " + risk, "Delete");
            }
            queues.delete(queue.name());
            invocation
                    .out()
                    .result(Result.of("Deleted " + queue + ".")
                            .with("name", queue.name())
                            .with("deleted", true));
        }
    }

    @Command(
            name = "purge",
            description = "Remove a queue's waiting messages. It asks first.",
            footer = "mqsh queue purge orders --force")
    static final class Purge implements Action.Writes {
        @Mixin
        private Named queue = new Named();

        @Option(names = "--force", description = "Do not ask.")
        private boolean force;

        @Override
        public void run(Invocation invocation) {
            QueueAdmin queues = queues(invocation);
            QueueAdmin.Depth depth =
                    force ? queues.depth(queue.name()) : queues.settledDepth(queue.name(), invocation.cancellation());
            boolean mayHold = depth.messages() > 0 || depth.certainty() == QueueAdmin.Certainty.UNANSWERED;
            if (!force && mayHold) {
                invocation.confirm(
                        queue + " "
                                + (depth.messages() > 0
                                        ? "holds " + Words.messages(depth.messages())
                                        : depth.riskOfDeleting()),
                        "Purge");
            }
            // Nobody agreed to lose what has arrived since the count.
            long purged = force || mayHold ? queues.purge(queue.name()) : 0;
            invocation
                    .out()
                    .result(Result.of("Purged " + Words.messages(purged) + " from " + queue + ".")
                            .with("name", queue.name())
                            .with("purged", purged));
        }
    }
}
