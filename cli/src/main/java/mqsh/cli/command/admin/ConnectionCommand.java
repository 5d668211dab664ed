package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.output.Column;
import mqsh.cli.output.Result;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "connection",
        description = "List, show and close clients' connections.",
        subcommands = {ConnectionCommand.ListAll.class, ConnectionCommand.Show.class, ConnectionCommand.Close.class},
        footer = {"mqsh connection list", "mqsh connection close '10.0.0.7:51234 -> 10.0.0.1:5672'"})
public final class ConnectionCommand {
    private static final String NAME = "Its name, as the list shows it.";

    /** A pattern may match the name that a client gives itself. */
    private static final List<String> NAMES = List.of("name", "user_provided_name");

    /** Connections and channels belong to the whole broker, so only an explicit {@code --vhost} narrows them. */
    static List<JsonNode> list(Invocation invocation, String collection, @Nullable String user, boolean allVhosts) {
        String vhost = allVhosts ? null : invocation.target().vhost();
        return invocation.management().list(vhost == null ? collection : path("vhosts", vhost, collection)).stream()
                .filter(row -> user == null || row.path("user").asText().equals(user))
                .toList();
    }

    private static Named named(Invocation invocation, String name) {
        return new Named(invocation.management(), "connection", "connections", name);
    }

    @Command(
            name = "list",
            description = "List the connections to every virtual host, or to that of --vhost.",
            footer = "mqsh connection list --user app")
    static final class ListAll implements Action.Reads {
        @Option(names = "--user", paramLabel = "USER", description = "Only this user's.")
        private @Nullable String user;

        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            listing.print(
                    invocation,
                    list(invocation, "connections", user, listing.allVhosts()),
                    NAMES,
                    Column.of("NAME", "name"),
                    Column.of("USER", "user"),
                    Column.of("VHOST", "vhost"),
                    Column.of("STATE", "state"),
                    Column.of("CHANNELS", "channels"),
                    Column.of("PROTOCOL", "protocol"),
                    Column.of("CLIENT", "user_provided_name"));
        }
    }

    @Command(
            name = "show",
            description = "Show a connection.",
            footer = "mqsh connection show '10.0.0.7:51234 -> 10.0.0.1:5672'")
    static final class Show implements Action.Reads {
        @Parameters(paramLabel = "CONNECTION", description = NAME)
        private String name = "";

        @Override
        public void run(Invocation invocation) {
            invocation
                    .out()
                    .details(
                            named(invocation, name).get(),
                            "name",
                            "user_provided_name",
                            "user",
                            "vhost",
                            "state",
                            "protocol",
                            "ssl",
                            "auth_mechanism",
                            "channels",
                            "timeout",
                            "client_properties");
        }
    }

    @Command(
            name = "close",
            description = "Close a connection. What it has not acknowledged is requeued."
                    + " It asks first if an exclusive or auto-delete queue with messages would go with it.",
            footer = {
                "mqsh connection close '10.0.0.7:51234 -> 10.0.0.1:5672' --reason 'stuck'",
                "mqsh connection close --user app"
            })
    static final class Close implements Action.Writes {
        @Parameters(paramLabel = "CONNECTION", arity = "0..1", description = NAME)
        private @Nullable String name;

        @Option(names = "--user", paramLabel = "USER", description = "Close all this user's connections.")
        private @Nullable String user;

        @Option(names = "--reason", paramLabel = "TEXT", description = "What the client is told.")
        private String reason = "Closed with mqsh";

        @Option(names = "--force", description = "Do not ask.")
        private boolean force;

        @Override
        public void run(Invocation invocation) {
            if ((name == null) == (user == null)) {
                throw Failure.usage("name one connection, or give --user");
            }
            if (!reason.matches("[ -~]{0,200}")) {
                throw Failure.usage(
                        "--reason travels in an HTTP header, so it may be at most 200 ASCII characters on one line");
            }
            List<JsonNode> connections = name == null
                    ? list(invocation, "connections", user, false)
                    : List.of(named(invocation, name).get());
            List<String> names = Json.texts(connections, "name");
            if (!force) {
                for (String vhost : new TreeSet<>(Json.texts(connections, "vhost"))) {
                    confirm(invocation, vhost, names);
                }
            }
            for (String each : names) {
                close(invocation.management(), each);
            }
            invocation
                    .out()
                    .result(Result.of("Closed " + Words.count(names.size(), "connection") + ".")
                            .with("closed", names));
        }

        private void close(ManagementApi api, String connection) {
            try {
                api.request("DELETE", path("connections", connection), Map.of("X-Reason", reason), null);
            } catch (Failure failure) {
                // One that has closed by itself in the meantime is as good as done.
                if (!failure.is(ExitCode.NOT_FOUND)) {
                    throw failure;
                }
            }
        }

        private static void confirm(Invocation invocation, String vhost, List<String> closing) {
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
            String held = new Backlog(invocation, vhost)
                    .in(queue -> doomed.contains(queue.path("name").asText()));
            if (!held.isEmpty()) {
                invocation.confirm("closing the connection would delete " + held, "Close");
            }
        }
    }
}
