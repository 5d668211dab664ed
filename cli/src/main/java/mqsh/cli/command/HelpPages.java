package mqsh.cli.command;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.output.Style;
import mqsh.cli.support.Stty;
import mqsh.cli.support.Words;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The look of every help page: what the command does, its examples, and its own options. A command's {@code footer}
 * holds the examples, one a line.
 */
public final class HelpPages {
    public static final String BROKER_SPECIFIC = "Options for some kinds of broker";

    /**
     * The {@code order} of an option whose name explains it. The help page lists such an option without a description.
     */
    public static final int NAMED_ONLY = 80;

    private static final int WIDTH = 100;
    private static final int LEAST_WIDTH = 60;
    private static final int NAMES_WIDTH = 24;
    private static final int HEADING_WIDTH = 23;
    private static final String SEE_OPTIONS = "To choose the broker, TLS or the output format: mqsh options";

    /** A command that is itself a page of help. */
    public interface Topic extends Action.Reads {}

    private HelpPages() {}

    static Action of(CommandSpec chosen) {
        if (chosen.userObject() instanceof Topic topic) {
            return topic;
        }
        return (Action.Reads) invocation -> invocation
                .out()
                .line((chosen.parent() == null ? overview(invocation) : page(help(chosen, invocation), false))
                        .stripTrailing());
    }

    /** Compares the description too, because a command may have an option of its own with the same flag. */
    public static boolean isBrokerSpecific(OptionSpec option) {
        return Arrays.stream(DriverOption.values())
                .anyMatch(known -> known.flag().equals(option.longestName())
                        && List.of(known.description()).equals(List.of(option.description())));
    }

    static void describe(CommandLine root) {
        Map<String, String> exits = new LinkedHashMap<>();
        for (ExitCode code : ExitCode.values()) {
            exits.put(String.valueOf(code.status()), code.meaning());
        }
        root.getCommandSpec()
                .usageMessage()
                .description(
                        "Send, receive, inspect and test messages on any broker, or on the one built in.",
                        "Without a command, starts the interactive shell.")
                .exitCodeList(exits)
                .footer(
                        "mqsh send orders '{\"id\": 1}' --create",
                        "mqsh receive orders",
                        "mqsh -u amqp://app@mq1/shop queue list");
    }

    private static Help help(CommandSpec command, Invocation invocation) {
        command.usageMessage()
                .width(width(invocation))
                .longOptionsMaxWidth(NAMES_WIDTH)
                .abbreviateSynopsis(true)
                .sortOptions(false);
        command.commandLine().setSeparator(" ");
        return new Help(command, Help.defaultColorScheme(invocation.out().isColoured() ? Help.Ansi.ON : Help.Ansi.OFF));
    }

    private static int width(Invocation invocation) {
        boolean atTerminal =
                invocation.out().isTerminal() && invocation.console().inIsTerminal();
        return atTerminal
                ? Math.max(
                        LEAST_WIDTH,
                        Math.min(
                                WIDTH, new Stty(invocation.environment()).size().columns()))
                : WIDTH;
    }

    private static String overview(Invocation invocation) {
        Help help = help(invocation.session().commandTree().getCommandSpec(), invocation);
        return opening(help) + commands(invocation)
                + "\nTo see what one command does: mqsh help COMMAND. For all of them: mqsh manual | less\n"
                + SEE_OPTIONS;
    }

    /** A line for each common command, and then the names of all, grouped by job. */
    public static String commands(Invocation invocation) {
        Catalog catalog = invocation.session().catalog();
        CommandLine root = invocation.session().commandTree();
        StringBuilder text = new StringBuilder("\nCommon commands:\n");
        for (String name : catalog.common()) {
            CommandSpec command =
                    requireNonNull(root.getSubcommands().get(name)).getCommandSpec();
            text.append(entry(invocation, name, summary(command.usageMessage().description())));
        }
        text.append("\nAll commands:\n");
        int width = width(invocation);
        catalog.names().stream()
                .collect(Collectors.groupingBy(catalog::heading, LinkedHashMap::new, Collectors.toList()))
                .forEach((heading, names) -> text.append(wrapped(
                        String.format("  %-" + HEADING_WIDTH + "s", heading), names, HEADING_WIDTH + 3, width)));
        return text.toString();
    }

    public static String entry(Invocation invocation, String name, String description) {
        return "  " + invocation.out().styled(Style.BOLD, String.format("%-18s", name)) + description + "\n";
    }

    /** The first sentence of a description. */
    public static String summary(String[] description) {
        return Words.firstSentence(String.join(" ", description));
    }

    /** A command's page with every option explained. */
    public static String inFull(List<String> words, Invocation invocation) {
        CommandLine command = invocation.session().commandTree();
        for (int i = 0; i < words.size(); i++) {
            CommandLine parent = command;
            command = parent.getSubcommands().get(words.get(i));
            if (command == null) {
                throw UsageErrors.unmatched(
                        words.subList(i, words.size()),
                        parent.getCommandSpec(),
                        invocation.session().catalog());
            }
        }
        return page(help(command.getCommandSpec(), invocation), true);
    }

    private static String page(Help help, boolean full) {
        CommandSpec command = help.commandSpec();
        List<OptionSpec> all = command.options().stream()
                .filter(option -> !option.hidden() && !option.inherited())
                .toList();
        List<OptionSpec> named = all.stream()
                .filter(option -> !full && option.order() == NAMED_ONLY)
                .toList();
        List<OptionSpec> specific =
                all.stream().filter(option -> !full && isBrokerSpecific(option)).toList();
        List<OptionSpec> own = all.stream()
                .filter(option -> !named.contains(option) && !specific.contains(option))
                .toList();
        String terms = help.parameterList() + help.optionListExcludingGroups(own) + help.commandList();
        String name = command.qualifiedName().substring("mqsh ".length());
        return opening(help)
                + (terms.isEmpty()
                        ? ""
                        : "\n" + (command.subcommands().isEmpty() ? "Options" : "Commands") + ":\n" + terms)
                + "\n"
                + names(named, command.usageMessage().width())
                + (named.isEmpty() && specific.isEmpty()
                        ? ""
                        : "To see every option"
                                + (specific.isEmpty() ? " explained" : ", also those for particular brokers")
                                + ": mqsh manual " + name + "\n")
                + SEE_OPTIONS;
    }

    /** The options that every command takes, and the exit status. */
    public static String options(Invocation invocation) {
        CommandSpec root = invocation.session().commandTree().getCommandSpec();
        Help help = help(root, invocation);
        List<OptionSpec> general = root.options().stream()
                .filter(option -> !isBrokerSpecific(option))
                .toList();
        Set<String> shown = new HashSet<>();
        List<OptionSpec> ofDrivers = Stream.of(DriverOption.values())
                .filter(option -> shown.add(option.flag() + option.description()))
                .map(option -> CommandTree.specOf(option).build())
                .toList();
        return "Options of every command, before or after its name:\n"
                + help.optionListExcludingGroups(general)
                + "\n" + BROKER_SPECIFIC + ", on the commands that send or read:\n"
                + help.optionListExcludingGroups(ofDrivers)
                + "\nExit status:\n" + help.exitCodeList();
    }

    /** Examples are shown as written: picocli would wrap them, and read their percent signs as formats. */
    private static String opening(Help help) {
        return "Usage: " + help.synopsis("Usage: ".length()) + help.description() + "\nExamples:\n"
                + examples(help.commandSpec())
                        .map(example -> "  " + example.strip() + "\n")
                        .collect(Collectors.joining());
    }

    /** A group without examples of its own shows one of each subcommand's. */
    private static Stream<String> examples(CommandSpec command) {
        String[] own = command.usageMessage().footer();
        return own.length > 0
                ? Arrays.stream(own)
                : command.subcommands().values().stream()
                        .distinct()
                        .flatMap(subcommand ->
                                examples(subcommand.getCommandSpec()).limit(1));
    }

    private static String names(List<OptionSpec> options, int width) {
        return options.isEmpty()
                ? ""
                : wrapped("Also:", options.stream().map(OptionSpec::longestName).toList(), 2, width);
    }

    /** The words after the label, continued on indented lines. */
    private static String wrapped(String label, List<String> words, int indent, int width) {
        StringBuilder text = new StringBuilder(label);
        for (String word : words) {
            boolean fits = text.length() - text.lastIndexOf("\n") + word.length() < width;
            text.append(fits ? " " : "\n" + " ".repeat(indent)).append(word);
        }
        return text + "\n";
    }
}
