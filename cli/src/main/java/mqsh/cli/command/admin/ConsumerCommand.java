package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.admin.ClientAdmin;
import mqsh.cli.driver.admin.QueueAdmin;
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
        @Option(names = "--queue", paramLabel = "QUEUE", description = "Only the consumers of this queue.")
        private @Nullable String queue;

        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            Optional<ClientAdmin> clients = invocation.broker().capability(ClientAdmin.class);
            if (clients.isPresent()) {
                listOfJms(clients.get(), invocation);
            } else {
                listOfRabbitMq(invocation);
            }
        }

        private void listOfJms(ClientAdmin clients, Invocation invocation) {
            List<JsonNode> consumers = clients.consumers(queue);
            if (queue != null && consumers.isEmpty()) {
                invocation.require(QueueAdmin.class, "look for a queue").show(queue);
            }
            listing.print(
                    invocation,
                    consumers,
                    List.of("consumer_tag", "queue.name"),
                    Column.of("TAG", "consumer_tag"),
                    new Column("QUEUE", row -> row.at("/queue/name")),
                    new Column("TYPE", row -> row.at("/queue/type")),
                    Column.of("UNACKED", "messages_unacknowledged"),
                    Column.of("PREFETCH", "prefetch_count"),
                    Column.of("STATUS", "activity_status"),
                    new Column("CONNECTION", row -> row.at("/channel_details/connection_name")),
                    Column.of("CLIENT", "client_id"),
                    Column.of("SELECTOR", "selector"));
        }

        /** Adds the unacknowledged count. RabbitMQ has it only for each channel, which several consumers may share. */
        private static void addHeld(List<JsonNode> consumers, ManagementApi api) {
            if (consumers.isEmpty()) {
                return;
            }
            Map<String, JsonNode> held = new HashMap<>();
            api.findIfAllowed("channels?columns=name,messages_unacknowledged")
                    .ifPresent(channels -> channels.forEach(channel ->
                            held.put(channel.path("name").asText(), channel.get("messages_unacknowledged"))));
            for (JsonNode consumer : consumers) {
                if (consumer.get("channel_details") instanceof ObjectNode channel) {
                    channel.set(
                            "messages_unacknowledged",
                            held.get(channel.path("name").asText()));
                }
            }
        }

        private void listOfRabbitMq(Invocation invocation) {
            List<JsonNode> consumers = listing.fetch(invocation, "consumers", vhost -> "consumers/" + vhost).stream()
                    .filter(row ->
                            queue == null || row.at("/queue/name").asText().equals(queue))
                    .toList();
            if (queue != null && consumers.isEmpty() && !listing.allVhosts()) {
                // Check that the queue exists, so that a mistyped name does not look like a queue without consumers.
                ManagementApi api = invocation.management();
                new ApiResource(api, "queue", path("queues", api.vhost()), queue).get();
            }
            addHeld(consumers, invocation.management());
            listing.print(
                    invocation,
                    consumers,
                    List.of("consumer_tag", "queue.name"),
                    Column.of("TAG", "consumer_tag"),
                    new Column("QUEUE", row -> row.at("/queue/name")),
                    new Column("VHOST", row -> row.at("/queue/vhost")),
                    Column.of("ACKS", "ack_required"),
                    new Column("CHANNEL UNACKED", row -> row.at("/channel_details/messages_unacknowledged")),
                    Column.of("PREFETCH", "prefetch_count"),
                    Column.of("STATUS", "activity_status"),
                    new Column("CONNECTION", row -> row.at("/channel_details/connection_name")));
        }
    }
}
