package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.admin.ClientAdmin;
import mqsh.cli.output.Column;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "connection",
        description = "List, show and close clients' connections.",
        subcommands = {ConnectionCommand.ListAll.class, ConnectionCommand.Show.class, CloseConnections.class},
        footer = {"mqsh connection list", "mqsh connection close '10.0.0.7:51234 -> 10.0.0.1:5672'"})
public final class ConnectionCommand {
    private static final String NAME = "Its name, as the list shows it.";

    /** A pattern may match the name that a client gives itself. */
    static final List<String> NAMES = List.of("name", "user_provided_name");

    /**
     * Lists connections or channels. They belong to the whole broker, so only an explicit {@code --vhost} narrows the
     * list.
     */
    static List<JsonNode> list(Invocation invocation, String collection, @Nullable String user, boolean allVhosts) {
        String vhost = allVhosts ? null : invocation.target().vhost();
        Optional<ClientAdmin> jms =
                invocation.broker().capability(ClientAdmin.class).filter(clients -> collection.equals("connections"));
        List<JsonNode> rows = jms.map(ClientAdmin::connections)
                .orElseGet(() ->
                        invocation.management().list(vhost == null ? collection : path("vhosts", vhost, collection)));
        if (jms.isPresent()
                && user != null
                && !rows.isEmpty()
                && rows.stream().noneMatch(row -> row.hasNonNull("user"))) {
            throw invocation
                    .broker()
                    .cannot(
                            "tell the users of its connections until its populateUserNameInMBeans is true. Choose with --pattern");
        }
        return rows.stream()
                .filter(row -> user == null || row.path("user").asText().equals(user))
                .toList();
    }

    /** Fails as not found if there is no such connection. */
    static JsonNode get(Invocation invocation, String name) {
        List<JsonNode> ofJms = invocation
                .broker()
                .capability(ClientAdmin.class)
                .map(ClientAdmin::connections)
                .orElse(null);
        if (ofJms == null) {
            return new ApiResource(invocation.management(), "connection", "connections", name).get();
        }
        return ofJms.stream()
                .filter(row -> row.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> Suggestions.missing(
                        "connection", name, "on " + invocation.broker().name(), Json.texts(ofJms, "name")));
    }

    @Command(
            name = "list",
            description = "List the connections to every virtual host. With --vhost, only those to that one.",
            footer = "mqsh connection list --user app")
    static final class ListAll implements Action.Reads {
        @Option(names = "--user", paramLabel = "USER", description = "Only those of this user.")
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
            description = "Show a connection's user, protocol and client properties.",
            footer = "mqsh connection show '10.0.0.7:51234 -> 10.0.0.1:5672'")
    static final class Show implements Action.Reads {
        @Parameters(paramLabel = "CONNECTION", description = NAME)
        private String name = "";

        @Override
        public void run(Invocation invocation) {
            invocation
                    .out()
                    .details(
                            get(invocation, name),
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
}
