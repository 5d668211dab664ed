package mqsh.cli.command.admin;

import static java.util.Objects.requireNonNullElse;
import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.VhostSettings;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.output.Column;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import mqsh.model.version.RabbitMqVersion;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "vhost",
        description = "List, show, create, update and delete virtual hosts.",
        subcommands = {
            VhostCommand.ListAll.class,
            VhostCommand.Show.class,
            VhostCommand.Create.class,
            VhostCommand.Update.class,
            VhostCommand.Delete.class
        },
        footer = {"mqsh vhost create shop", "mqsh queue list --vhost shop"})
public final class VhostCommand {
    static final class Name {
        @Parameters(paramLabel = "VHOST", description = "The virtual host's name.")
        private String name = "";

        ApiResource in(Invocation invocation) {
            return ApiResource.vhost(invocation.management(), name);
        }
    }

    static final class Settings {
        @Option(names = "--description", paramLabel = "TEXT", description = "A note on what the virtual host is for.")
        private @Nullable String description;

        @Option(names = "--tag", paramLabel = "TAG", split = ",", description = "A label. May be repeated.")
        private @Nullable List<String> tags;

        @Option(
                names = "--default-queue-type",
                paramLabel = "TYPE",
                description = "The type of a queue that is declared without one: classic or quorum.")
        private @Nullable String queueType;

        @Option(names = "--tracing", negatable = true, description = "Copy every message to amq.rabbitmq.trace.")
        private @Nullable Boolean tracing;

        @Option(
                names = "--protected",
                negatable = true,
                description = "Have the broker refuse to delete it. RabbitMQ 4.1 and later.")
        private @Nullable Boolean guarded;

        void put(ApiResource vhost, JsonNode current) {
            ObjectNode body = VhostSettings.of(current);
            if (description != null) {
                body.put("description", description);
            }
            if (tags != null) {
                body.put("tags", String.join(",", tags));
            }
            if (queueType != null) {
                VhostSettings.setQueueType(body, queueType);
            }
            if (tracing != null) {
                body.put("tracing", tracing);
            }
            vhost.api().put(vhost.address(), body);
            // RabbitMQ may clear the deletion protection on any update, so it is set again.
            boolean was = current.at("/metadata/protected_from_deletion")
                    .asBoolean(current.path("protected_from_deletion").asBoolean());
            if (guarded != null || was) {
                protect(vhost, requireNonNullElse(guarded, was));
            }
        }

        private static void protect(ApiResource vhost, boolean on) {
            try {
                vhost.api()
                        .request(
                                on ? "POST" : "DELETE",
                                vhost.address() + "/deletion/protection",
                                Map.of(),
                                on ? Json.object() : null);
            } catch (Failure failure) {
                boolean lacksIt = !vhost.api().identity().isAtLeast(new RabbitMqVersion(4, 1));
                throw lacksIt
                        ? new UnsupportedException(
                                vhost + " has its other settings, but protection from deletion needs RabbitMQ 4.1")
                        : failure;
            }
        }
    }

    @Command(name = "list", description = "List the virtual hosts.", footer = "mqsh vhost list")
    static final class ListAll implements Action.Reads {
        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            listing.print(
                    invocation,
                    invocation.management().list("vhosts"),
                    Column.of("NAME", "name"),
                    Column.of("MESSAGES", "messages"),
                    Column.of("TRACING", "tracing"),
                    Column.of("TAGS", "tags"),
                    Column.of("DESCRIPTION", "description"));
        }
    }

    @Command(name = "show", description = "Show a virtual host's settings and counts.", footer = "mqsh vhost show shop")
    static final class Show implements Action.Reads {
        @Mixin
        private Name name = new Name();

        @Override
        public void run(Invocation invocation) {
            invocation
                    .out()
                    .details(
                            name.in(invocation).get(),
                            "name",
                            "description",
                            "tags",
                            "default_queue_type",
                            "tracing",
                            "messages",
                            "messages_unacknowledged");
        }
    }

    @Command(
            name = "create",
            description = "Create a virtual host, with full permissions for you. If it exists, only the settings that"
                    + " you give change.",
            footer = "mqsh vhost create shop --description 'The web shop'")
    static final class Create implements Action.Writes {
        @Mixin
        private Name name = new Name();

        @Mixin
        private Settings settings = new Settings();

        @Override
        public void run(Invocation invocation) {
            ApiResource vhost = name.in(invocation);
            Optional<JsonNode> current = vhost.find();
            settings.put(vhost, current.orElse(Json.object()));
            invocation
                    .out()
                    .result(vhost.result(current.isEmpty() ? "Created" : "Kept").with("created", current.isEmpty()));
        }
    }

    @Command(
            name = "update",
            description = "Change a virtual host's settings.",
            footer = "mqsh vhost update shop --no-tracing")
    static final class Update implements Action.Writes {
        @Mixin
        private Name name = new Name();

        @Mixin
        private Settings settings = new Settings();

        @Override
        public void run(Invocation invocation) {
            ApiResource vhost = name.in(invocation);
            settings.put(vhost, vhost.get());
            invocation.out().result(vhost.result("Updated"));
        }
    }

    @Command(
            name = "delete",
            description = "Delete a virtual host and everything in it. It asks first if there are messages or"
                    + " consumers.",
            footer = "mqsh vhost delete shop --force")
    static final class Delete implements Action.Writes {
        @Mixin
        private Name name = new Name();

        @Mixin
        private DeleteOptions deletion = new DeleteOptions();

        @Override
        public void run(Invocation invocation) {
            ApiResource vhost = name.in(invocation);
            deletion.run(invocation, vhost, () -> risk(invocation, vhost.name()));
        }

        private static String risk(Invocation invocation, String vhost) {
            String held = new MessagesAtRisk(invocation, vhost).in(queue -> true);
            if (!held.isEmpty()) {
                return "holds " + held;
            }
            ManagementApi api = invocation.management();
            long delayed = api.list(path("exchanges", vhost)).stream()
                    .mapToLong(exchange -> exchange.path("messages_delayed").asLong())
                    .sum();
            if (delayed > 0) {
                return "holds " + Words.count(delayed, "delayed message");
            }
            int consumers = api.list(path("consumers", vhost)).size();
            return consumers == 0 ? "" : "has " + Words.count(consumers, "consumer");
        }
    }
}
