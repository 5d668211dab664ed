package mqsh.cli.command.entity;

import java.util.List;
import java.util.Optional;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.admin.ClusterListing;
import mqsh.cli.driver.admin.Health;
import mqsh.cli.driver.management.RabbitMqHealth;
import mqsh.cli.output.Column;
import mqsh.cli.output.NodeColumns;
import mqsh.cli.support.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "nodes",
        description = "List the nodes of a cluster.",
        footer = {
            "mqsh nodes --columns name,running,mem_used",
            "mqsh -u ignite://grid1 nodes --nodes role=worker -o json"
        })
public final class NodesCommand implements Action.Reads {
    @Option(
            names = "--nodes",
            paramLabel = "GROUP",
            description = "Ignite: list all, remotes (default), servers, clients, or the nodes with ATTRIBUTE=VALUE or"
                    + " these ids.")
    private String group = "remotes";

    @Mixin
    private ListingOptions listing = new ListingOptions();

    @Override
    public void run(Invocation invocation) {
        Optional<Health> health = RabbitMqHealth.orOwn(invocation.broker());
        if (health.isPresent()) {
            if (!group.equals("remotes")) {
                throw invocation
                        .broker()
                        .cannot("choose nodes by group, which is for Ignite. Use --pattern or --where");
            }
            listing.print(invocation, health.get().nodes(), NodeColumns.all());
            return;
        }
        listing.print(
                invocation,
                invocation
                        .require(ClusterListing.class, "list nodes. Use the broker's own protocol or console")
                        .nodes(group),
                List.of("id", "name"),
                Column.of("ID", "id"),
                Column.of("TYPE", "type"),
                Column.of("NAME", "name"),
                Column.text(
                        "ADDRESSES",
                        row -> String.join(" ", Json.mapper().convertValue(row.path("addresses"), String[].class))),
                Column.of("VERSION", "version"));
    }
}
