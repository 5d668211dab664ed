package mqsh.cli.command.entity;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.Batch;
import mqsh.cli.command.listing.BatchOptions;
import mqsh.cli.command.listing.RowFilter;
import mqsh.cli.driver.admin.ExchangeAdmin;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Result;
import mqsh.cli.support.Json;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.ExchangeType;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        description = "Delete exchanges and their bindings. It asks first, unless you name a single exchange that"
                + " holds no delayed messages.",
        footer = {"mqsh exchange delete events", "mqsh exchange delete --pattern 'test.*' --dry-run"})
final class DeleteExchanges implements Action {
    @Parameters(paramLabel = "EXCHANGE", arity = "0..*", description = "The exchanges' names.")
    private List<String> names = new ArrayList<>();

    @Mixin
    private BatchOptions options = new BatchOptions();

    @Override
    public boolean writes() {
        return !options.isDryRun();
    }

    @Override
    public void run(Invocation invocation) {
        RowFilter filter = options.filter(invocation, "exchange", !names.isEmpty());
        ExchangeAdmin exchanges = ExchangeCommand.exchanges(invocation);
        if (options.isAboutOne(names)) {
            options.actOnOne("exchange", names.get(0), () -> deleteOne(invocation, exchanges, names.get(0)));
            return;
        }
        Batch batch = new Batch(invocation, options, new Batch.Wording("exchange", "Delete", "Deleted"));
        if (names.isEmpty()) {
            // The built-in exchanges cannot be deleted, so selectors skip them.
            List<JsonNode> selected =
                    filter.select(exchanges.list(options.allVhosts()), RowFilter.NAME, invocation.notices()).stream()
                            .filter(row -> !ExchangeDefinition.durable(
                                            row.path("name").asText(), "")
                                    .isReserved())
                            .toList();
            batch.add(options.requireSome(invocation, "exchange", filter, selected));
        } else {
            batch.add(names, exchanges::show);
        }
        if (batch.propose(
                () -> stake(invocation, batch.rows()), true, Column.of("NAME", "name"), Column.of("TYPE", "type"))) {
            batch.report(
                    batch.act(true, broker -> (row, outcome) -> {
                        broker.require(ExchangeAdmin.class, "manage exchanges")
                                .delete(row.path("name").asText());
                        outcome.put("deleted", true);
                    }),
                    "");
        }
    }

    private static String stake(Invocation invocation, List<JsonNode> rows) {
        String own = Json.texts(rows, "type").contains(ExchangeType.DELAYED) ? "any delayed messages in them" : "";
        String others = DelayedMessageRisk.ofDeleting(invocation, rows, true);
        return own + (own.isEmpty() || others.isEmpty() ? "" : " and ") + others;
    }

    private void deleteOne(Invocation invocation, ExchangeAdmin exchanges, String name) {
        if (!options.isForced() && exchanges.mayHoldMessages(name)) {
            invocation.confirm("exchange '" + name + "' may hold delayed messages", "Delete");
        }
        String delayed = options.isForced() ? "" : DelayedMessageRisk.ofDeleting(invocation, "", Set.of(name), true);
        if (!delayed.isEmpty()) {
            invocation.confirm("exchange '" + name + "' would take with it " + delayed, "Delete");
        }
        boolean deleted = true;
        try {
            exchanges.delete(name);
        } catch (NotFoundException failure) {
            if (!options.ifExists()) {
                throw failure;
            }
            deleted = false;
        }
        invocation
                .out()
                .result(Result.of((deleted ? "Deleted" : "There is no") + " exchange '" + name + "'.")
                        .with("name", name)
                        .with("deleted", deleted));
    }
}
