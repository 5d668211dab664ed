package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.output.Column;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "consumer",
        description = "List who consumes from which queue.",
        subcommands = ConsumerCommand.ListAll.class,
        footer = "mqsh consumer list --queue orders")
public final class ConsumerCommand {
    @Command(
            name = "list",
            description = "List the consumers.",
            footer = {"mqsh consumer list --queue orders", "mqsh consumer list --all-vhosts"})
    static final class ListAll implements Action.Reads {
        @Option(names = "--queue", paramLabel = "QUEUE", description = "Only this queue's.")
        private @Nullable String queue;

        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            List<JsonNode> consumers = listing.fetch(invocation, "consumers", vhost -> "consumers/" + vhost).stream()
                    .filter(row ->
                            queue == null || row.at("/queue/name").asText().equals(queue))
                    .toList();
            if (queue != null && consumers.isEmpty() && !listing.allVhosts()) {
                // A mistyped name must not pass for a queue that nobody consumes.
                ManagementApi api = invocation.management();
                new Named(api, "queue", path("queues", api.vhost()), queue).get();
            }
            listing.print(
                    invocation,
                    consumers,
                    List.of("consumer_tag", "queue.name"),
                    Column.of("TAG", "consumer_tag"),
                    new Column("QUEUE", row -> row.at("/queue/name")),
                    new Column("VHOST", row -> row.at("/queue/vhost")),
                    Column.of("ACKS", "ack_required"),
                    Column.of("PREFETCH", "prefetch_count"),
                    Column.of("STATUS", "activity_status"),
                    new Column("CONNECTION", row -> row.at("/channel_details/connection_name")));
        }
    }
}
