package mqsh.cli.command.manual;

import mqsh.cli.command.HelpPages;
import mqsh.cli.command.Invocation;
import picocli.CommandLine.Command;

@Command(
        name = "options",
        description = "Show the options of every command and of some brokers, and the exit status.",
        footer = "mqsh options")
public final class OptionsCommand implements HelpPages.Topic {
    @Override
    public void run(Invocation invocation) {
        invocation.out().line(HelpPages.options(invocation).stripTrailing());
    }
}
