package mqsh.cli.command;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.support.ExitCode;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** The look of every help page. A command's {@code footer} holds its examples, one a line. */
public final class HelpPages {
    public static final String BROKER_SPECIFIC = "Options for some kinds of broker";

    private static final int WIDTH = 110;

    private HelpPages() {}

    static Action.Reads of(CommandSpec chosen) {
        return invocation -> {
            CommandLine page = chosen.parent() == null ? invocation.session().commandTree() : chosen.commandLine();
            layOut(page);
            invocation
                    .out()
                    .line(page.getUsageMessage(invocation.out().isColoured() ? Help.Ansi.ON : Help.Ansi.OFF)
                            .stripTrailing());
        };
    }

    /** By its description too, since a command may have an option of its own with the same flag. */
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
                .exitCodeListHeading("%nExit status:%n")
                .exitCodeList(exits)
                .footer(
                        "mqsh send orders '{\"id\": 1}' --create",
                        "mqsh receive orders",
                        "mqsh -u amqp://app@mq1/shop queue list");
    }

    private static String options(Help help) {
        Map<Boolean, List<OptionSpec>> specific = help.commandSpec().options().stream()
                .filter(option -> !option.hidden())
                .collect(Collectors.partitioningBy(HelpPages::isBrokerSpecific));
        return help.optionListExcludingGroups(specific.get(false)) + "\n" + BROKER_SPECIFIC + ":\n"
                + help.optionListExcludingGroups(specific.get(true));
    }

    private static void layOut(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        UsageMessageSpec usage = spec.usageMessage();
        // A group without examples of its own shows one of each subcommand's.
        String[] examples = usage.footer().length > 0
                ? usage.footer()
                : spec.subcommands().values().stream()
                        .distinct()
                        .flatMap(subcommand -> Arrays.stream(subcommand
                                        .getCommandSpec()
                                        .usageMessage()
                                        .footer())
                                .limit(1))
                        .toArray(String[]::new);
        usage.width(WIDTH)
                .longOptionsMaxWidth(30)
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .parameterListHeading("%n")
                .optionListHeading("%nOptions:%n")
                .commandListHeading("%nCommands:%n");
        command.setSeparator(" ");
        command.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, HelpPages::options);
        // Examples are shown as written: picocli would wrap them, and read their percent signs as formats.
        command.getHelpSectionMap()
                .put(UsageMessageSpec.SECTION_KEY_FOOTER_HEADING, help -> examples.length == 0 ? "" : "\nExamples:\n");
        command.getHelpSectionMap()
                .put(
                        UsageMessageSpec.SECTION_KEY_FOOTER,
                        help -> Arrays.stream(examples)
                                .map(example -> "  " + example.strip() + "\n")
                                .collect(Collectors.joining()));
    }
}
