package mqsh.cli.command.manual;

import mqsh.cli.command.HelpPages;
import mqsh.cli.command.Invocation;
import picocli.CommandLine.Command;

@Command(
        name = "options",
        description = "Show the global options, those for particular brokers, and the exit codes.",
        footer = "mqsh options")
public final class OptionsCommand implements HelpPages.Topic {
    @Override
    public void run(Invocation invocation) {
        invocation.out().line(HelpPages.options(invocation).stripTrailing());
    }
}
