package mqsh.cli.command.entity;

import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.Clustered;
import mqsh.cli.output.Column;
import mqsh.cli.support.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "nodes",
        description = "List the nodes of an Ignite cluster.",
        footer = {"mqsh -u ignite://grid1 nodes", "mqsh -u ignite://grid1 nodes --nodes role=worker -o json"})
public final class NodesCommand implements Action.Reads {
    @Option(
            names = "--nodes",
            paramLabel = "GROUP",
            description = "all, remotes (default), servers, clients, ATTRIBUTE=VALUE or ids.")
    private String group = "remotes";

    @Mixin
    private ListingOptions listing = new ListingOptions();

    @Override
    public void run(Invocation invocation) {
        listing.print(
                invocation,
                invocation
                        .require(Clustered.class, "list nodes, which is for an ignite:// cluster")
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
