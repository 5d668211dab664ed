package mqsh.cli.context;

import java.util.List;
import java.util.function.Consumer;
import mqsh.cli.command.Action;
import mqsh.cli.command.Contexts;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Result;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "context",
        description = "Save brokers under names, and choose one.",
        subcommands = {
            AddContext.class,
            ContextCommand.ListAll.class,
            ContextCommand.Use.class,
            ContextCommand.Show.class,
            ContextCommand.Remove.class
        })
public final class ContextCommand {
    @Command(name = "list", description = "List the contexts.", footer = "mqsh context list")
    static final class ListAll implements Action.Reads {
        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            ContextFile.Content content =
                    ContextFile.of(invocation.environment()).read();
            listing.print(
                    invocation,
                    content.contexts().values().stream()
                            .map(context -> context.describe(context.name().equals(content.selected())))
                            .toList(),
                    Column.of("NAME", "name"),
                    Column.text("SELECTED", row -> row.path("selected").asBoolean() ? "*" : ""),
                    Column.of("URL", "url"),
                    Column.text("ACCESS", row -> row.path("read_only").asBoolean() ? "read-only" : "full"));
        }
    }

    @Command(
            name = "use",
            description = "Select the context for commands that name no broker.",
            footer = {"mqsh context use prod", "mqsh context use local"})
    static final class Use implements Action.Reads {
        @Parameters(paramLabel = "CONTEXT", description = "Or local, to go back to the local broker.")
        private String name;

        @Override
        public void run(Invocation invocation) {
            ContextFile file = ContextFile.of(invocation.environment());
            String chosen = file.read().meansLocalBroker(name) ? null : name;
            file.update(content -> content.selecting(
                    chosen == null ? null : content.named(chosen).name()));
            Consumer<Contexts.Choice> shell = invocation.session().onContextChosen();
            if (shell != null) {
                shell.accept(new Contexts.Choice(chosen));
            }
            for (String variable : List.of("MQSH_URL", "MQSH_CONTEXT")) {
                if (shell == null && invocation.environment().variables().containsKey(variable)) {
                    invocation
                            .notices()
                            .warn(variable + " is set, and wins over the selected context until you unset it");
                }
            }
            invocation.out().result(Result.of("Selected '" + name + "'.").with("name", name));
        }
    }

    @Command(
            name = "show",
            description = "Show a context, without its password.",
            footer = {"mqsh context show", "mqsh context show prod -o json"})
    static final class Show implements Action.Reads {
        @Parameters(arity = "0..1", paramLabel = "CONTEXT", description = "Default: the one in use.")
        private @Nullable String name;

        @Override
        public void run(Invocation invocation) {
            ContextFile.Content content =
                    ContextFile.of(invocation.environment()).read();
            String chosen = name != null
                    ? name
                    : invocation
                            .session()
                            .withContexts(new SavedContexts(false))
                            .target()
                            .context();
            if (chosen == null) {
                throw new UsageException("no context is in use. Name one; see: mqsh context list");
            }
            invocation.out().allDetails(content.named(chosen).describe(chosen.equals(content.selected())));
        }
    }

    @Command(name = "remove", description = "Forget a context.", footer = "mqsh context remove dev")
    static final class Remove implements Action.Reads {
        @Parameters(paramLabel = "CONTEXT", description = "If it is the selected one, local is used again.")
        private String name;

        @Override
        public void run(Invocation invocation) {
            ContextFile.of(invocation.environment()).update(content -> content.without(name));
            invocation.out().result(Result.of("Removed context '" + name + "'.").with("name", name));
        }
    }
}
