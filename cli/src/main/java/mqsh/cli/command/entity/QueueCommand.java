package mqsh.cli.command.entity;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.command.listing.QueueSurvey;
import mqsh.cli.command.migrate.MigrateQueue;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.admin.TopicChanges;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Result;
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
        description = "List, show, create, delete, purge, migrate and pause queues.",
        subcommands = {
            QueueCommand.ListAll.class,
            QueueCommand.Show.class,
            QueueCommand.Create.class,
            DeleteQueues.class,
            PurgeQueues.class,
            MigrateQueue.class,
            PauseQueues.Pause.class,
            PauseQueues.Resume.class,
            RebalanceQueues.class
        },
        footer = {"mqsh queue list", "mqsh queue create orders --arg x-message-ttl=1h"})
public final class QueueCommand {
    private static QueueAdmin queues(Invocation invocation) {
        return QueueSurvey.queues(invocation.broker());
    }

    public static String nameOf(Destination queue) {
        if (!queue.holdsMessages()) {
            throw new UsageException(queue + " is not a queue. Name one");
        }
        return queue.name();
    }

    /** The QUEUE argument. It may also be written as {@code queue://NAME}. */
    static final class Named {
        @Parameters(paramLabel = "QUEUE", description = "The queue's name.")
        private Destination queue;

        String name() {
            return nameOf(queue);
        }

        @Override
        public String toString() {
            return "queue '" + name() + "'";
        }
    }

    @Command(
            name = "list",
            description = "List the queues, with their numbers of messages and consumers.",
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
            List<JsonNode> rows = QueueSurvey.of(invocation, listing);
            List<Column> columns = new ArrayList<>(List.of(
                    Column.of("NAME", "name"),
                    Column.of("TYPE", "type"),
                    Column.of("MESSAGES", "messages"),
                    Column.of("UNACKED", "messages_unacknowledged")));
            if (rows.stream().anyMatch(row -> row.has("messages_scheduled"))) {
                columns.add(Column.of("SCHEDULED", "messages_scheduled"));
            }
            if (rows.stream().anyMatch(row -> row.path("state").asText().equals("paused"))) {
                columns.add(Column.of("STATE", "state"));
            }
            columns.addAll(List.of(Column.of("CONSUMERS", "consumers"), Column.of("ARGUMENTS", "arguments")));
            listing.print(invocation, rows, columns.toArray(Column[]::new));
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
                            "address",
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
                "mqsh queue create orders --type quorum --arg x-dead-letter-exchange=dead --arg x-max-length=1000",
                "mqsh queue create news.eu --type multicast --address news --filter \"region = 'eu'\""
            })
    static final class Create implements Action.Writes {
        @Mixin
        private Named queue = new Named();

        @Option(
                names = "--type",
                paramLabel = "TYPE",
                description = "classic, quorum or stream; on Artemis, anycast or multicast.")
        private @Nullable String type;

        @Option(
                names = "--address",
                paramLabel = "ADDRESS",
                description = "Artemis: the address that the queue is bound to. Default: its name.")
        private @Nullable String address;

        @Option(
                names = "--filter",
                paramLabel = "SELECTOR",
                description = "Artemis: the queue accepts only messages that match this selector.")
        private @Nullable String filter;

        @Mixin
        private ArgumentOptions arguments = new ArgumentOptions();

        @Override
        public void run(Invocation invocation) {
            FieldTable given = arguments.ofQueue();
            if (address != null || filter != null) {
                if (invocation.broker().capability(TopicChanges.class).isEmpty()) {
                    throw invocation
                            .broker()
                            .cannot(
                                    "give a queue an address or a filter, which is for Artemis. On an AMQP broker, use bind");
                }
                given = given.toBuilder()
                        .putAll(FieldTable.builder()
                                .put("address", address)
                                .put("filter", filter)
                                .build())
                        .build();
            }
            queues(invocation)
                    .create(
                            queue.name(),
                            type == null
                                    ? given
                                    : given.with(QueueArgument.QUEUE_TYPE.argument(), FieldValue.of(type)));
            invocation.out().result(Result.of("Declared " + queue + ".").with("name", queue.name()));
        }
    }
}
