package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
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
        name = "limit",
        description = "List, set and delete the limits of virtual hosts and users.",
        subcommands = {LimitCommand.ListAll.class, LimitCommand.Put.class, LimitCommand.Delete.class},
        footer = {
            "mqsh limit set max-queues 500 --vhost shop",
            "mqsh limit set max-connections 20 --user app",
            "mqsh limit list --all-vhosts"
        })
public final class LimitCommand {
    /** One limit of the chosen virtual host, or of a user. */
    static final class Which {
        @Parameters(
                index = "0",
                paramLabel = "LIMIT",
                description = "For a virtual host, max-connections or max-queues. For a user, max-connections or"
                        + " max-channels.")
        private String name = "";

        @Option(
                names = "--user",
                paramLabel = "USER",
                description = "The limit is this user's, and not the virtual host's.")
        private @Nullable String user;

        ApiResource owner(Invocation invocation) {
            List<String> known = List.of("max-connections", user == null ? "max-queues" : "max-channels");
            if (!known.contains(name)) {
                throw new UsageException("a " + (user == null ? "virtual host" : "user") + " has the limits "
                        + String.join(" and ", known) + ", not '" + name + "'");
            }
            ManagementApi api = invocation.management();
            ApiResource owner = user == null ? ApiResource.vhost(api, api.vhost()) : ApiResource.user(api, user);
            owner.get();
            return owner;
        }

        String collection(ApiResource owner) {
            return path(user == null ? "vhost-limits" : "user-limits", owner.name());
        }

        Result result(String verb, ApiResource owner) {
            return Result.of(verb + " " + name + " of " + owner + ".")
                    .with("name", name)
                    .with(user == null ? "vhost" : "user", owner.name());
        }
    }

    @Command(
            name = "list",
            description = "List the limits of the virtual host and of the users, with how much of each is used.",
            footer = {"mqsh limit list --all-vhosts", "mqsh limit list --user app"})
    static final class ListAll implements Action.Reads {
        @Option(names = "--user", paramLabel = "USER", description = "Only those of this user.")
        private @Nullable String user;

        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            ManagementApi api = invocation.management();
            List<JsonNode> owners = new ArrayList<>();
            if (user != null) {
                api.get(path("user-limits", user)).forEach(owners::add);
            } else {
                if (!listing.allVhosts()) {
                    api.requireOpenVhost();
                }
                api.get("vhost-limits")
                        .valueStream()
                        .filter(row -> listing.allVhosts()
                                || row.path("vhost").asText().equals(api.vhost()))
                        .forEach(owners::add);
                api.findIfAllowed("user-limits")
                        .ifPresentOrElse(
                                rows -> rows.forEach(owners::add),
                                () -> invocation
                                        .notices()
                                        .info(
                                                "The users' limits are left out: listing them needs the tag administrator."));
            }
            List<JsonNode> rows = new ArrayList<>();
            LimitUse use = new LimitUse(api);
            for (JsonNode owner : owners) {
                String kind = owner.has("user") ? "user" : "vhost";
                owner.path("value").forEachEntry((name, value) -> {
                    ObjectNode row = Json.object()
                            .put("name", name)
                            .putNull("vhost")
                            .putNull("user")
                            .put(kind, owner.path(kind).asText())
                            .set("value", value);
                    rows.add(row.put("used", use.of(name, kind, owner.path(kind).asText())));
                });
            }
            listing.print(
                    invocation,
                    rows,
                    List.of("name", "vhost", "user"),
                    Column.of("NAME", "name"),
                    Column.of("VHOST", "vhost"),
                    Column.of("USER", "user"),
                    Column.of("VALUE", "value"),
                    Column.of("USED", "used"));
        }
    }

    @Command(
            name = "set",
            description = "Set a limit on a virtual host or a user. The broker then refuses anything new beyond it, and"
                    + " leaves what exists.",
            footer = "mqsh limit set max-connections 500 --vhost shop")
    static final class Put implements Action.Writes {
        @Mixin
        private Which which = new Which();

        @Parameters(index = "1", paramLabel = "N", description = "The highest number allowed. -1 means no limit.")
        private long value;

        @Override
        public void run(Invocation invocation) {
            ApiResource owner = which.owner(invocation);
            owner.api()
                    .put(
                            which.collection(owner) + "/" + which.name,
                            Json.object().put("value", value));
            invocation.out().result(which.result("Set", owner).with("value", value));
        }
    }

    @Command(
            name = "delete",
            description = "Remove a limit from a virtual host or a user.",
            footer = "mqsh limit delete max-channels --user app")
    static final class Delete implements Action.Writes {
        @Mixin
        private Which which = new Which();

        @Option(names = "--if-exists", description = "Succeed even if it does not exist.")
        private boolean ifExists;

        @Override
        public void run(Invocation invocation) {
            ApiResource owner = which.owner(invocation);
            boolean exists = owner.api()
                    .get(which.collection(owner))
                    .valueStream()
                    .anyMatch(row -> row.path("value").has(which.name));
            if (exists) {
                owner.api().delete(which.collection(owner) + "/" + which.name);
            } else if (!ifExists) {
                throw new NotFoundException(owner + " has no " + which.name + ". To see the limits: mqsh limit list");
            }
            invocation
                    .out()
                    .result(which.result(exists ? "Deleted" : "There is no", owner)
                            .with("deleted", exists));
        }
    }
}
