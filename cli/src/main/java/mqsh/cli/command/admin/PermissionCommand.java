package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.NotFoundException;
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
        name = "permission",
        description = "List, set and delete what users may do in a virtual host.",
        subcommands = {PermissionCommand.ListAll.class, PermissionCommand.Grant.class, PermissionCommand.Delete.class},
        footer = {"mqsh permission set alice --all --vhost shop", "mqsh permission list --all-vhosts"})
public final class PermissionCommand {
    /** Fails as not found if the user or the virtual host is missing. The API itself would answer "bad request". */
    private static String address(ManagementApi api, String user) {
        ApiResource.vhost(api, api.vhost()).get();
        ApiResource.user(api, user).get();
        return path("permissions", api.vhost(), user);
    }

    private static String holder(ManagementApi api, String user) {
        return "user '" + user + "' in virtual host '" + api.vhost() + "'";
    }

    @Command(
            name = "list",
            description = "List the permissions.",
            footer = "mqsh permission list --user alice --all-vhosts")
    static final class ListAll implements Action.Reads {
        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Option(names = "--user", paramLabel = "USER", description = "Only those of this user.")
        private @Nullable String user;

        @Override
        public void run(Invocation invocation) {
            if (user != null) {
                ApiResource.user(invocation.management(), user).get();
            }
            listing.print(
                    invocation,
                    listing.fetch(invocation, "permissions", vhost -> "vhosts/" + vhost + "/permissions").stream()
                            .filter(row ->
                                    user == null || row.path("user").asText().equals(user))
                            .toList(),
                    List.of("user"),
                    Column.of("USER", "user"),
                    Column.of("VHOST", "vhost"),
                    Column.of("CONFIGURE", "configure"),
                    Column.of("WRITE", "write"),
                    Column.of("READ", "read"));
        }
    }

    @Command(
            name = "set",
            description = "Set a user's permissions in a virtual host. Each is a regular expression over the names of"
                    + " queues and exchanges. One that you leave out stays as it is, or for a new user allows"
                    + " nothing.",
            footer = {"mqsh permission set alice --all", "mqsh permission set worker --read '^orders$' --vhost shop"})
    static final class Grant implements Action.Writes {
        @Parameters(paramLabel = "USER", description = "The user's name.")
        private String user = "";

        @Option(
                names = "--configure",
                paramLabel = "REGEX",
                description = "The names that the user may create and delete.")
        private @Nullable String configure;

        @Option(
                names = "--write",
                paramLabel = "REGEX",
                description = "The names that the user may publish to and bind to.")
        private @Nullable String write;

        @Option(
                names = "--read",
                paramLabel = "REGEX",
                description = "The names that the user may consume, purge and bind from.")
        private @Nullable String read;

        @Option(names = "--all", description = "Allow everything that the other options do not limit.")
        private boolean all;

        @Override
        public void run(Invocation invocation) {
            if (!all && configure == null && write == null && read == null) {
                throw new UsageException("give --configure, --write, --read or --all");
            }
            ManagementApi api = invocation.management();
            String address = address(api, user);
            JsonNode current = api.find(address).orElse(Json.object());
            ObjectNode body = Json.object();
            Result result = Result.of("Set the permissions of " + holder(api, user) + ".")
                    .with("user", user)
                    .with("vhost", api.vhost());
            BiConsumer<String, @Nullable String> set = (right, given) -> {
                String pattern = Objects.requireNonNullElse(
                        given, all ? ".*" : current.path(right).asText(""));
                body.put(right, pattern);
                result.with(right, pattern);
            };
            set.accept("configure", configure);
            set.accept("write", write);
            set.accept("read", read);
            api.put(address, body);
            invocation.out().result(result);
        }
    }

    @Command(
            name = "delete",
            description = "Remove all of a user's permissions in a virtual host.",
            footer = "mqsh permission delete alice --vhost shop")
    static final class Delete implements Action.Writes {
        @Parameters(paramLabel = "USER", description = "The user's name.")
        private String user = "";

        @Option(names = "--if-exists", description = "Succeed even if the user has none.")
        private boolean ifExists;

        @Override
        public void run(Invocation invocation) {
            ManagementApi api = invocation.management();
            String address = address(api, user);
            boolean exists = api.find(address).isPresent();
            if (exists) {
                api.delete(address);
            } else if (!ifExists) {
                throw new NotFoundException(
                        holder(api, user) + " has no permissions. To see who has: mqsh permission list");
            }
            invocation
                    .out()
                    .result(Result.of((exists ? "Deleted the" : "There are no") + " permissions of " + holder(api, user)
                                    + ".")
                            .with("user", user)
                            .with("vhost", api.vhost())
                            .with("deleted", exists));
        }
    }
}
