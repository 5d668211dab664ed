package mqsh.cli.shell;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mqsh.cli.command.Catalog;
import mqsh.cli.command.HelpPages;
import mqsh.cli.command.Session;
import mqsh.cli.context.SavedContexts;
import mqsh.cli.driver.Driver;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.error.Failure;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The commands and options that completion leaves out, because the line's kind of broker has no use for them. */
final class InapplicableWords {
    /** What the completion scripts ask for. */
    static final String KIND = "unfit";

    private InapplicableWords() {}

    /**
     * Connects to nothing, and runs no password command. A broker that cannot be told rules nothing out.
     *
     * @param choosing the line's options that choose its broker
     */
    static List<String> after(List<String> line, List<String> choosing, Session session) {
        Driver driver;
        try {
            driver = session.connections()
                    .driver(session.withContexts(new SavedContexts(false))
                            .withOptions(choosing)
                            .target());
        } catch (Failure unknown) {
            return List.of();
        }
        Catalog catalog = session.catalog();
        Optional<String> name = line.stream().filter(catalog.names()::contains).findFirst();
        CommandLine command = session.commandTree(name.stream().toList());
        for (String word : line) {
            command = command.getSubcommands().getOrDefault(word, command);
        }
        List<String> understood =
                driver.options().stream().map(DriverOption::flag).toList();
        Stream<String> options = command.getCommandSpec().options().stream()
                .filter(option -> HelpPages.isBrokerSpecific(option) && !understood.contains(option.longestName()))
                .map(OptionSpec::longestName);
        Stream<String> commands =
                catalog.names().stream().filter(each -> name.isEmpty() && !catalog.suits(each, driver.family()));
        return Stream.concat(options, commands).toList();
    }
}
