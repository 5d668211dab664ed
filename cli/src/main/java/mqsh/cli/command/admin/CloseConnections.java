package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.Batch;
import mqsh.cli.command.listing.BatchOptions;
import mqsh.cli.command.listing.RowFilter;
import mqsh.cli.driver.admin.ClientAdmin;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import mqsh.topology.TopologyPhrases;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "close",
        description = "Close clients' connections. The broker requeues their unacknowledged messages. It asks"
                + " first, but for a single name or --user only if messages would be lost with an exclusive or"
                + " auto-delete queue.",
        footer = {
            "mqsh connection close '10.0.0.7:51234 -> 10.0.0.1:5672' --reason 'stuck'",
            "mqsh connection close --user app",
            "mqsh connection close --pattern '10.0.0.7:*' --dry-run"
        })
final class CloseConnections implements Action {
    @Parameters(paramLabel = "CONNECTION", arity = "0..*", description = "Their names, as connection list shows them.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--user", paramLabel = "USER", description = "Close the connections of this user.")
    private @Nullable String user;

    @Option(names = "--reason", paramLabel = "TEXT", description = "The reason that RabbitMQ gives the client.")
    private String reason = "Closed with mqsh";

    @Mixin
    private BatchOptions options = new BatchOptions();

    @Override
    public boolean writes() {
        return !options.isDryRun();
    }

    @Override
    public void run(Invocation invocation) {
        if (names.isEmpty() ? user == null && !options.filter().narrows() : user != null) {
            throw new UsageException("name connections, or choose with --user, --pattern or --where");
        }
        if (!reason.matches("[ -~]{0,200}")) {
            throw new UsageException(
                    "--reason travels in an HTTP header, so it may be at most 200 ASCII characters on one line");
        }
        RowFilter filter = user == null ? options.filter(invocation, "connection", !names.isEmpty()) : options.filter();
        Batch batch = new Batch(invocation, options, new Batch.Wording("connection", "Close", "Closed"));
        if (names.size() == 1 && !options.ifExists()) {
            batch.add(List.of(ConnectionCommand.get(invocation, names.get(0))));
        } else if (!names.isEmpty()) {
            batch.add(names, name -> ConnectionCommand.get(invocation, name));
        } else {
            List<JsonNode> rows = ConnectionCommand.list(invocation, "connections", user, options.allVhosts());
            batch.add(options.requireSome(
                    invocation,
                    user == null ? "connection" : "connection of user '" + user + "'",
                    filter,
                    filter.select(rows, ConnectionCommand.NAMES, invocation.notices())));
        }
        String stake = options.isForced() && !options.isDryRun() ? "" : stake(invocation, batch.rows());
        boolean asks = names.size() > 1 || filter.narrows() || !stake.isEmpty();
        if (batch.propose(
                () -> stake,
                asks,
                Column.of("NAME", "name"),
                Column.of("USER", "user"),
                Column.of("VHOST", "vhost"),
                Column.of("CLIENT", "user_provided_name"))) {
            List<ObjectNode> outcomes = batch.act(
                    false,
                    broker ->
                            (row, outcome) -> close(invocation, row.path("name").asText()));
            ObjectNode result = Json.object();
            outcomes.stream()
                    .filter(Batch::succeeded)
                    .map(row -> row.get("name"))
                    .forEach(result.putArray("closed")::add);
            outcomes.stream().filter(row -> !Batch.succeeded(row)).forEach(result.putArray("failed")::add);
            batch.report(result, "");
        }
    }

    private void close(Invocation invocation, String connection) {
        Optional<ClientAdmin> jms = invocation.broker().capability(ClientAdmin.class);
        if (jms.isPresent()) {
            jms.get().close(connection);
            return;
        }
        try {
            invocation
                    .management()
                    .request("DELETE", path("connections", connection), Map.of("X-Reason", reason), null);
        } catch (NotFoundException closedAlready) {
            // The client has closed the connection in the meantime.
        }
    }

    private static String stake(Invocation invocation, List<JsonNode> connections) {
        Set<String> closing = Set.copyOf(Json.texts(connections, "name"));
        Optional<ClientAdmin> jms = invocation.broker().capability(ClientAdmin.class);
        if (jms.isPresent()) {
            Map<String, Long> lost = jms.get().lostWith(closing);
            return lost.isEmpty()
                    ? ""
                    : Words.messages(lost.values().stream()
                                    .mapToLong(Long::longValue)
                                    .sum()) + " in " + TopologyPhrases.quoted(lost.keySet(), 3)
                            + " that closing may delete";
        }
        String held = new TreeSet<>(Json.texts(connections, "vhost"))
                .stream()
                        .map(vhost -> heldIn(invocation, vhost, closing))
                        .filter(text -> !text.isEmpty())
                        .collect(Collectors.joining(" and "));
        return held.isEmpty() ? "" : held + " that closing would delete";
    }

    /** The messages of the exclusive and auto-delete queues that would end with these connections. */
    private static String heldIn(Invocation invocation, String vhost, Set<String> closing) {
        ManagementApi api = invocation.management();
        Set<String> keptAlive = new HashSet<>();
        Set<String> consumed = new HashSet<>();
        for (JsonNode consumer : api.list(path("consumers", vhost))) {
            boolean ends = closing.contains(
                    consumer.at("/channel_details/connection_name").asText());
            (ends ? consumed : keptAlive).add(consumer.at("/queue/name").asText());
        }
        consumed.removeAll(keptAlive);
        Set<String> doomed = api.list(path("queues", vhost)).stream()
                .filter(queue -> queue.path("exclusive").asBoolean()
                        // Until RabbitMQ's statistics name the owner, it may be any connection.
                        ? !queue.hasNonNull("owner_pid_details")
                                || closing.contains(
                                        queue.at("/owner_pid_details/name").asText())
                        : queue.path("auto_delete").asBoolean()
                                && consumed.contains(queue.path("name").asText()))
                .map(queue -> queue.path("name").asText())
                .collect(Collectors.toSet());
        return new MessagesAtRisk(invocation, vhost)
                .in(queue -> doomed.contains(queue.path("name").asText()));
    }
}
