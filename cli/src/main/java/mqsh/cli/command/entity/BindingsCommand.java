package mqsh.cli.command.entity;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.admin.BindingListing;
import mqsh.cli.output.Column;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "bindings",
        description = "List the bindings, which say what each exchange routes where.",
        footer = {"mqsh bindings", "mqsh bindings -e events", "mqsh bindings --queue billing -o json"})
public final class BindingsCommand implements Action.Reads {
    @Option(
            names = {"-e", "--exchange"},
            paramLabel = "EXCHANGE",
            description = "Only bindings from this exchange. '' is the default exchange.")
    private @Nullable String exchange;

    @Option(names = "--queue", paramLabel = "QUEUE", description = "Only bindings to this queue.")
    private @Nullable String queue;

    @Mixin
    private ListingOptions listing = new ListingOptions();

    @Override
    public void run(Invocation invocation) {
        BindingListing broker = invocation.require(BindingListing.class, "list bindings. Use queue list");
        List<JsonNode> rows = (listing.allVhosts()
                        ? broker.bindingsEverywhere(exchange, queue)
                        : broker.bindings(exchange, queue))
                .stream()
                        .filter(row ->
                                exchange != null || !row.path("source").asText().isEmpty())
                        .sorted(by("vhost")
                                .thenComparing(by("source"))
                                .thenComparing(by("destination"))
                                .thenComparing(by("routing_key")))
                        .toList();
        listing.print(
                invocation,
                rows,
                List.of("source", "destination"),
                Column.text(
                        "SOURCE",
                        row -> ExchangeCommand.shown(row.path("source").asText())),
                Column.of("KEY", "routing_key"),
                Column.of("DESTINATION", "destination"),
                Column.of("TYPE", "destination_type"),
                Column.of("ARGUMENTS", "arguments"));
    }

    private static Comparator<JsonNode> by(String field) {
        return Comparator.comparing(row -> row.path(field).asText());
    }
}
