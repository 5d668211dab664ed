package mqsh.cli.command.entity;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.admin.ExchangeAdmin;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Result;
import mqsh.cli.support.Suggestions;
import mqsh.model.entity.ExchangeDefinition;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "exchange",
        description = "List, show, create and delete exchanges.",
        subcommands = {
            ExchangeCommand.ListAll.class,
            ExchangeCommand.Show.class,
            ExchangeCommand.Create.class,
            DeleteExchanges.class
        },
        footer = {"mqsh exchange list", "mqsh exchange create events --type topic"})
public final class ExchangeCommand {
    static ExchangeAdmin exchanges(Invocation invocation) {
        return invocation.require(
                ExchangeAdmin.class, "manage exchanges and bindings, which belong to AMQP. Use queues and topics");
    }

    static String shown(String exchange) {
        return exchange.isEmpty() ? "(default)" : exchange;
    }

    @Command(
            name = "list",
            description = "List the exchanges.",
            footer = {"mqsh exchange list", "mqsh exchange list -o json"})
    static final class ListAll implements Action.Reads {
        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            listing.print(
                    invocation,
                    exchanges(invocation).list(listing.allVhosts()),
                    Column.text("NAME", row -> shown(row.path("name").asText())),
                    Column.of("TYPE", "type"),
                    Column.text(
                            "FLAGS",
                            row -> Stream.of("durable", "auto_delete", "internal")
                                    .filter(flag -> row.path(flag).asBoolean())
                                    .collect(Collectors.joining(","))),
                    Column.of("ARGUMENTS", "arguments"));
        }
    }

    @Command(name = "show", description = "Show an exchange's settings.", footer = "mqsh exchange show events")
    static final class Show implements Action.Reads {
        @Parameters(paramLabel = "EXCHANGE", description = "The exchange's name.")
        private String name;

        @Override
        public void run(Invocation invocation) {
            invocation
                    .out()
                    .details(
                            exchanges(invocation).show(name),
                            "name",
                            "vhost",
                            "type",
                            "durable",
                            "auto_delete",
                            "internal",
                            "arguments",
                            "policy");
        }
    }

    @Command(
            name = "create",
            description = "Create a durable exchange. If the same exchange exists, nothing changes.",
            footer = {
                "mqsh exchange create events --type topic",
                "mqsh exchange create orders --type direct --arg alternate-exchange=unrouted"
            })
    static final class Create implements Action.Writes {
        @Parameters(paramLabel = "EXCHANGE", description = "The exchange's name.")
        private String name;

        @Option(
                names = "--type",
                paramLabel = "TYPE",
                description = "direct (default), fanout, topic, headers, or a plugin's x-... type.")
        private String type = "direct";

        @Option(names = "--internal", description = "Only other exchanges may send to it.")
        private boolean internal;

        @Mixin
        private ArgumentOptions arguments = new ArgumentOptions();

        @Override
        public void run(Invocation invocation) {
            List<String> standard = List.of("direct", "fanout", "topic", "headers");
            if (!standard.contains(type) && !type.startsWith("x-")) {
                throw new UsageException("unknown exchange type '" + type + "'")
                        .and(Suggestions.didYouMean(type, standard))
                        .and("Choose direct, fanout, topic, headers, or a plugin's x-... type");
            }
            exchanges(invocation)
                    .create(new ExchangeDefinition(name, type, true, false, internal, arguments.ofExchange()));
            invocation
                    .out()
                    .result(Result.of("Declared " + type + " exchange '" + name + "'.")
                            .with("name", name)
                            .with("type", type));
        }
    }
}
