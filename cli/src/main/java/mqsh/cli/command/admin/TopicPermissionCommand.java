package mqsh.cli.command.admin;

import static java.util.Objects.requireNonNullElse;
import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Result;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "topic-permission",
        description = "Limit the routing keys that users may use on a topic exchange.",
        subcommands = {
            TopicPermissionCommand.ListAll.class,
            TopicPermissionCommand.Grant.class,
            TopicPermissionCommand.Delete.class
        },
        footer = {
            "mqsh topic-permission set alice amq.topic --write '^alice\\.' --read '.*'",
            "mqsh topic-permission list"
        })
public final class TopicPermissionCommand {
    static final class Which {
        @Parameters(index = "0", paramLabel = "USER", description = "The user's name.")
        private String user = "";

        @Parameters(index = "1", paramLabel = "EXCHANGE", description = "A topic exchange.")
        private String exchange = "";

        /** Fails as not found if the user or the virtual host is missing. */
        Optional<JsonNode> current(ManagementApi api) {
            ApiResource.vhost(api, api.vhost()).get();
            ApiResource.user(api, user).get();
            return api.find(address(api)).stream()
                    .flatMap(JsonNode::valueStream)
                    .filter(row -> row.path("exchange").asText().equals(exchange))
                    .findFirst();
        }

        String address(ManagementApi api) {
            return path("topic-permissions", api.vhost(), user);
        }

        Result result(String verb, ManagementApi api) {
            return Result.of(verb + " " + this + ".")
                    .with("user", user)
                    .with("vhost", api.vhost())
                    .with("exchange", exchange);
        }

        @Override
        public String toString() {
            return "topic permissions of user '" + user + "' on exchange '" + exchange + "'";
        }
    }

    @Command(
            name = "list",
            description = "List the topic permissions. A user without any may use every key.",
            footer = "mqsh topic-permission list --all-vhosts")
    static final class ListAll implements Action.Reads {
        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            listing.print(
                    invocation,
                    listing.fetch(invocation, "topic-permissions", vhost -> "vhosts/" + vhost + "/topic-permissions"),
                    List.of("user", "exchange"),
                    Column.of("USER", "user"),
                    Column.of("VHOST", "vhost"),
                    Column.of("EXCHANGE", "exchange"),
                    Column.of("WRITE", "write"),
                    Column.of("READ", "read"));
        }
    }

    @Command(
            name = "set",
            description = "Limit a user's routing keys on a topic exchange, with regular expressions. One that you"
                    + " leave out stays as it is, or at first allows every key.",
            footer = "mqsh topic-permission set alice amq.topic --write '^{username}\\.'")
    static final class Grant implements Action.Writes {
        @Mixin
        private Which which = new Which();

        @Option(
                names = "--write",
                paramLabel = "REGEX",
                description = "The routing keys that the user may publish with.")
        private @Nullable String write;

        @Option(names = "--read", paramLabel = "REGEX", description = "The routing keys that the user may bind with.")
        private @Nullable String read;

        @Override
        public void run(Invocation invocation) {
            if (write == null && read == null) {
                throw new UsageException("give --write, --read or both");
            }
            ManagementApi api = invocation.management();
            JsonNode current = which.current(api).orElse(Json.object());
            // The broker accepts topic permissions for any exchange, but enforces them only on a topic exchange.
            ApiResource exchange = new ApiResource(api, "exchange", path("exchanges", api.vhost()), which.exchange);
            String type = exchange.get().path("type").asText();
            if (List.of("direct", "fanout", "headers").contains(type)) {
                throw new RefusedException(exchange + " has the type " + type
                        + ", where topic permissions limit nothing. Name a topic exchange");
            }
            String writes = requireNonNullElse(write, current.path("write").asText(".*"));
            String reads = requireNonNullElse(read, current.path("read").asText(".*"));
            api.put(
                    which.address(api),
                    Json.object()
                            .put("exchange", which.exchange)
                            .put("write", writes)
                            .put("read", reads));
            invocation
                    .out()
                    .result(which.result("Set the", api).with("write", writes).with("read", reads));
        }
    }

    @Command(
            name = "delete",
            description = "Let a user use every key on the exchange again.",
            footer = "mqsh topic-permission delete alice amq.topic")
    static final class Delete implements Action.Writes {
        @Mixin
        private Which which = new Which();

        @Option(names = "--if-exists", description = "Succeed even if the user has none.")
        private boolean ifExists;

        @Override
        public void run(Invocation invocation) {
            ManagementApi api = invocation.management();
            boolean exists = which.current(api).isPresent();
            if (exists) {
                api.delete(new ApiResource(api, "exchange", which.address(api), which.exchange).address());
            } else if (!ifExists) {
                throw new NotFoundException("there are no " + which + ". To see them all: mqsh topic-permission list");
            }
            invocation
                    .out()
                    .result(which.result(exists ? "Deleted the" : "There are no", api)
                            .with("deleted", exists));
        }
    }
}
