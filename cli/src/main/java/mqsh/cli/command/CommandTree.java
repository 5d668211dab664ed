package mqsh.cli.command;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.OutputFormat;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Version;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The picocli model for one command line, holding only the commands that the line can mean. */
final class CommandTree {
    private static final String DEFAULT_COMMAND = "shell";

    /** A record and not a lambda, because the class-data archive cannot hold lambdas of picocli's interfaces. */
    private record Converter<T>(Function<String, T> parse) implements ITypeConverter<T> {
        @Override
        public T convert(String text) {
            return parse.apply(text);
        }
    }

    private final Catalog catalog;
    private final GlobalOptions options = new GlobalOptions();
    private final CommandLine root;
    private final List<String> commands;
    private @Nullable Class<?> lastRun;

    CommandTree(Catalog catalog, List<String> commands) {
        this.catalog = catalog;
        this.commands = commands;
        CommandSpec spec = CommandSpec.forAnnotatedObject(options).name("mqsh").interpolateVariables(false);
        spec.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .order(124)
                .description("Show the version.")
                .build());
        for (DriverOption option : DriverOption.values()) {
            if (option.scope() == DriverOption.Scope.CONNECT) {
                spec.addOption(specOf(option).scopeType(ScopeType.INHERIT).build());
            }
        }
        root = new CommandLine(spec);
        for (String name : commands) {
            // No name or description has a variable, and searching for them would slow every line.
            root.addSubcommand(name, new CommandLine(catalog.type(name)).setInterpolateVariables(false));
        }
        root.setExpandAtFiles(false)
                .setAllowSubcommandsAsOptionParameters(true)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true);
        root.registerConverter(Duration.class, new Converter<>(Durations::parse));
        root.registerConverter(Path.class, new Converter<>(Path::of));
        root.registerConverter(OutputFormat.class, new Converter<>(OutputFormat::parse));
        root.registerConverter(Destination.class, new Converter<>(Destination::parse));
        addDriverOptions(root);
    }

    List<String> commands() {
        return commands;
    }

    /** The class of the command that the last line ran; null if it asked for help or named none. */
    @Nullable
    Class<?> lastRun() {
        return lastRun;
    }

    ParseResult parsed() {
        return root.getParseResult();
    }

    GlobalOptions options() {
        return options;
    }

    CommandLine commandLine() {
        HelpPages.describe(root);
        return root;
    }

    /** Returns the command that the line names, with its options filled in. */
    Action parse(List<String> arguments) {
        lastRun = null;
        options.driverOptions = DriverOptions.NONE;
        ParseResult result;
        try {
            result = root.parseArgs(arguments.toArray(new String[0]));
        } catch (ParameterException e) {
            throw UsageErrors.explain(e, arguments, catalog);
        }
        if (result.isVersionHelpRequested()) {
            return (Action.Reads) invocation -> invocation.out().line("mqsh " + Version.current());
        }
        RepeatedOptions.refuse(result);
        boolean help = result.isUsageHelpRequested();
        collectDriverOptions(result);
        while (result.hasSubcommand()) {
            result = result.subcommand();
            help |= result.isUsageHelpRequested();
            collectDriverOptions(result);
        }
        CommandSpec chosen = result.commandSpec();
        options.timeout = result.matchedOptionValue("--timeout", null);
        if (help) {
            UsageErrors.refuseHostAfterHelp(arguments, chosen);
            // With --help, picocli overlooks an unknown command, and the page shown would be another's.
            boolean takesCommand =
                    chosen.parent() == null || !chosen.subcommands().isEmpty();
            if (takesCommand && !result.unmatched().isEmpty()) {
                throw UsageErrors.unmatched(result.unmatched(), chosen, catalog);
            }
            return HelpPages.of(chosen);
        }
        if (chosen.userObject() instanceof Action action) {
            if (options.format != null && options.format.isForMonitoring() && !action.reportsToMonitoring()) {
                throw new UsageException("only check has -o nagios and -o prometheus. Choose json, raw or text");
            }
            lastRun = action.getClass();
            return action;
        }
        if (chosen.parent() == null) {
            return (Action.Reads)
                    invocation -> invocation.session().run(List.of(DEFAULT_COMMAND), invocation.cancellation());
        }
        throw new UsageException(chosen.name() + " needs one of: "
                + String.join(", ", chosen.subcommands().keySet()) + ". See: " + chosen.qualifiedName() + " --help");
    }

    private void collectDriverOptions(ParseResult result) {
        Map<DriverOption, List<String>> given = new HashMap<>();
        for (DriverOption option : DriverOption.values()) {
            OptionSpec matched = result.matchedOption(option.flag());
            if (matched != null && matched.order() == orderOf(option)) {
                given.put(option, List.copyOf(matched.originalStringValues()));
            }
        }
        options.driverOptions = new DriverOptions(given).over(options.driverOptions);
    }

    private static void addDriverOptions(CommandLine command) {
        if (command.getCommandSpec().userObject() instanceof Action action) {
            for (DriverOption option : DriverOption.values()) {
                // If two options have the same flag, the command's own wins, and then the earlier driver option.
                if (action.scopes().contains(option.scope())
                        && command.getCommandSpec().findOption(option.flag()) == null) {
                    command.getCommandSpec().addOption(specOf(option).build());
                }
            }
        }
        for (CommandLine subcommand :
                new LinkedHashSet<>(command.getSubcommands().values())) {
            addDriverOptions(subcommand);
        }
    }

    static OptionSpec.Builder specOf(DriverOption option) {
        OptionSpec.Builder spec = OptionSpec.builder(option.flags())
                .description(option.description())
                .order(orderOf(option));
        return option.label().isEmpty()
                ? spec.type(boolean.class)
                : spec.type(option.isList() ? String[].class : String.class)
                        .arity("1")
                        .paramLabel(option.label());
    }

    /** The position in help pages. It also tells a driver option from a command's own option of the same name. */
    private static int orderOf(DriverOption option) {
        return option.scope() == DriverOption.Scope.CONNECT ? 110 : 90;
    }
}
