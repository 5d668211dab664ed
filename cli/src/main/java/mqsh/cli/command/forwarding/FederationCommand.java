package mqsh.cli.command.forwarding;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.admin.ApiResource;
import mqsh.cli.command.admin.DeleteOptions;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.management.Forwarders;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Output;
import mqsh.cli.support.Words;
import mqsh.model.FieldTable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "federation",
        description = "Manage federation, which fetches messages from other brokers.",
        subcommands = {
            FederationCommand.ListAll.class,
            FederationCommand.Show.class,
            FederationCommand.Create.class,
            FederationCommand.Delete.class
        },
        footer = {
            "mqsh federation create eu --uri-file eu.uri",
            "mqsh policy set federate '^events$' federation-upstream=eu",
            "mqsh federation list"
        })
public final class FederationCommand {
    private static final String NAME = "The upstream's name.";

    private static ForwardingAdmin upstreams(Invocation invocation) {
        return ForwardingAdmin.of(invocation, Forwarders.Kind.FEDERATION);
    }

    @Command(
            name = "list",
            description = "List the federation links and their states, and any upstream that has no link.",
            footer = "mqsh federation list --all-vhosts")
    static final class ListAll implements Action.Reads {
        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            listing.print(
                    invocation,
                    upstreams(invocation).rows(listing.allVhosts()),
                    Column.of("NAME", "name"),
                    Column.of("STATE", "state"),
                    Column.of("URI", "uri"),
                    Column.of("DESTINATION", "destination"),
                    Column.of("ERROR", "error"));
        }
    }

    @Command(
            name = "show",
            description = "Show an upstream's settings with each of its links.",
            footer = "mqsh federation show eu")
    static final class Show implements Action.Reads {
        @Parameters(paramLabel = "UPSTREAM", description = NAME)
        private String name = "";

        @Override
        public void run(Invocation invocation) {
            List<JsonNode> links = upstreams(invocation).rowsOf(name);
            Output out = invocation.out();
            if (out.isJson()) {
                out.json(links);
                return;
            }
            for (int i = 0; i < links.size(); i++) {
                if (i > 0) {
                    out.line("");
                }
                out.allDetails(links.get(i));
            }
        }
    }

    @Command(
            name = "create",
            description = "Create an upstream, which names another broker to fetch messages from. Then set a policy to"
                    + " say which exchanges and queues use it.",
            footer = {
                "mqsh federation create eu --uri-file eu.uri --arg max-hops=2",
                "mqsh federation create shop --upstream-vhost shop --exchange orders"
            })
    static final class Create implements Action.Writes {
        @Parameters(paramLabel = "UPSTREAM", description = NAME)
        private String name = "";

        @Option(
                names = "--uri",
                paramLabel = "URI",
                description = "The upstream broker's URI, as this broker would connect to it.")
        private @Nullable String uri;

        @Option(
                names = "--uri-file",
                paramLabel = "FILE",
                description = "Read the URI from a file, to keep its password private.")
        private @Nullable String uriFile;

        @Option(
                names = "--upstream-vhost",
                paramLabel = "VHOST",
                description = "Or use another virtual host of this broker as the upstream.")
        private @Nullable String vhost;

        @Option(
                names = "--exchange",
                paramLabel = "EXCHANGE",
                description = "The upstream exchange, if its name differs from the federated one's.")
        private @Nullable String exchange;

        @Option(names = "--queue", paramLabel = "QUEUE", description = "The upstream queue, if its name differs.")
        private @Nullable String queue;

        @Mixin
        private CreateOptions creation = new CreateOptions();

        @Override
        public void run(Invocation invocation) {
            if (uri == null && uriFile == null && vhost == null) {
                throw new UsageException("say where the upstream is, with --uri, --uri-file or --upstream-vhost");
            }
            FieldTable settings = creation.completed(FieldTable.builder()
                    .put("uri", CreateOptions.uri("--uri", uri, uriFile, vhost, invocation))
                    .put("exchange", exchange)
                    .put("queue", queue));
            ForwardingAdmin upstreams = upstreams(invocation);
            ApiResource upstream = upstreams.named(name);
            if (vhost != null) {
                upstream.api().in(vhost).requireOpenVhost();
            }
            boolean created = creation.create(upstreams, upstream, settings, List::of);
            invocation
                    .out()
                    .result(upstream.result(created ? "Created" : "Kept").with("created", created));
            invocation
                    .notices()
                    .info("It feeds what a policy names: mqsh policy set NAME PATTERN "
                            + Words.shellWord("federation-upstream=" + name) + ". For its links: mqsh federation list");
        }
    }

    @Command(
            name = "delete",
            description = "Delete an upstream and stop its links. It asks first if an exchange uses it, because the"
                    + " messages that wait for that exchange would be lost.",
            footer = "mqsh federation delete eu")
    static final class Delete implements Action.Writes {
        @Parameters(paramLabel = "UPSTREAM", description = NAME)
        private String name = "";

        @Mixin
        private DeleteOptions deletion = new DeleteOptions();

        @Override
        public void run(Invocation invocation) {
            ForwardingAdmin upstreams = upstreams(invocation);
            ApiResource upstream = upstreams.named(name);
            deletion.run(invocation, upstream, () -> upstreams.riskOfStopping(upstream));
        }
    }
}
