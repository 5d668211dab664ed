package mqsh.cli.command.forwarding;

import static mqsh.cli.driver.management.ManagementApi.path;

import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.admin.ApiResource;
import mqsh.cli.command.admin.DeleteOptions;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.management.Forwarders;
import mqsh.cli.output.Column;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "shovel",
        description = "Manage shovels, which move messages between queues and brokers.",
        subcommands = {
            ShovelCommand.ListAll.class,
            ShovelCommand.Show.class,
            CreateShovel.class,
            ShovelCommand.Restart.class,
            ShovelCommand.Delete.class
        },
        footer = {
            "mqsh shovel list",
            "mqsh shovel create drain --src-queue orders --dest-queue orders --dest-vhost archive"
        })
public final class ShovelCommand {
    private static final String NAME = "The shovel's name.";

    private static ForwardingAdmin shovels(Invocation invocation) {
        return ForwardingAdmin.of(invocation, Forwarders.Kind.SHOVEL);
    }

    @Command(
            name = "list",
            description = "List the shovels and their states.",
            footer = "mqsh shovel list --all-vhosts --where '.state != \"running\"'")
    static final class ListAll implements Action.Reads {
        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            listing.print(
                    invocation,
                    shovels(invocation).rows(listing.allVhosts()),
                    Column.of("NAME", "name"),
                    Column.of("STATE", "state"),
                    Column.of("SOURCE", "source"),
                    Column.of("DESTINATION", "destination"),
                    Column.of("REASON", "reason"));
        }
    }

    @Command(name = "show", description = "Show a shovel's settings and state.", footer = "mqsh shovel show drain")
    static final class Show implements Action.Reads {
        @Parameters(paramLabel = "SHOVEL", description = NAME)
        private String name = "";

        @Override
        public void run(Invocation invocation) {
            invocation.out().allDetails(shovels(invocation).rowsOf(name).get(0));
        }
    }

    @Command(
            name = "restart",
            description = "Make a shovel reconnect. It asks first if the shovel reads an exchange, because its backlog"
                    + " would be lost.",
            footer = "mqsh shovel restart drain")
    static final class Restart implements Action.Writes {
        @Parameters(paramLabel = "SHOVEL", description = NAME)
        private String name = "";

        @Option(names = "--force", description = "Do not ask for confirmation.")
        private boolean force;

        @Override
        public void run(Invocation invocation) {
            ForwardingAdmin shovels = shovels(invocation);
            ApiResource shovel = shovels.named(name);
            String risk = shovels.riskOfStopping(shovel);
            if (!force && !risk.isEmpty()) {
                invocation.confirm(shovel + " " + risk, "Restart");
            }
            shovel.api().delete(path("shovels", "vhost", shovel.api().vhost(), name, "restart"));
            invocation.out().result(shovel.result("Restarted"));
        }
    }

    @Command(
            name = "delete",
            description = "Delete a shovel. A source queue keeps the messages that have not been moved. It asks first"
                    + " if the source is an exchange, because that backlog would be lost.",
            footer = "mqsh shovel delete drain")
    static final class Delete implements Action.Writes {
        @Parameters(paramLabel = "SHOVEL", description = NAME)
        private String name = "";

        @Mixin
        private DeleteOptions deletion = new DeleteOptions();

        @Override
        public void run(Invocation invocation) {
            ForwardingAdmin shovels = shovels(invocation);
            ApiResource shovel = shovels.named(name);
            deletion.run(invocation, shovel, () -> shovels.riskOfStopping(shovel));
        }
    }
}
