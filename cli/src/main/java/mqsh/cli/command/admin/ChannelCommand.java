package mqsh.cli.command.admin;

import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.output.Column;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "channel",
        description = "List and show the channels of clients' connections.",
        subcommands = {ChannelCommand.ListAll.class, ChannelCommand.Show.class},
        footer = "mqsh channel list")
public final class ChannelCommand {
    @Command(
            name = "list",
            description = "List the channels of every virtual host. With --vhost, only those of that one.",
            footer = "mqsh channel list --user app")
    static final class ListAll implements Action.Reads {
        @Option(names = "--user", paramLabel = "USER", description = "Only those of this user.")
        private @Nullable String user;

        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            listing.print(
                    invocation,
                    ConnectionCommand.list(invocation, "channels", user, listing.allVhosts()),
                    Column.of("NAME", "name"),
                    Column.of("USER", "user"),
                    Column.of("VHOST", "vhost"),
                    Column.of("CONSUMERS", "consumer_count"),
                    Column.of("PREFETCH", "prefetch_count"),
                    Column.of("UNACKED", "messages_unacknowledged"),
                    Column.of("UNCONFIRMED", "messages_unconfirmed"));
        }
    }

    @Command(
            name = "show",
            description = "Show a channel's settings and counts.",
            footer = "mqsh channel show '10.0.0.7:51234 -> 10.0.0.1:5672 (1)'")
    static final class Show implements Action.Reads {
        @Parameters(paramLabel = "CHANNEL", description = "Its name, as the list shows it.")
        private String name = "";

        @Override
        public void run(Invocation invocation) {
            invocation
                    .out()
                    .details(
                            new ApiResource(invocation.management(), "channel", "channels", name).get(),
                            "name",
                            "user",
                            "vhost",
                            "state",
                            "confirm",
                            "transactional",
                            "consumer_count",
                            "prefetch_count",
                            "messages_unacknowledged",
                            "messages_unconfirmed");
        }
    }
}
