package mqsh.cli.command;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Suggestions;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns picocli's complaints into one line with a next step. */
final class UsageErrors {
    /** What other tools call a command, and the names that it has here. */
    private static final Map<String, List<String>> SYNONYMS = Map.of(
            "send", List.of("publish", "pub", "put", "produce"),
            "receive", List.of("get", "consume", "recv"),
            "subscribe", List.of("sub", "listen", "tail"),
            "peek", List.of("browse"),
            "list", List.of("ls"),
            "show", List.of("info", "describe", "get"),
            "create", List.of("declare", "add", "new"),
            "delete", List.of("rm", "remove"),
            "add", List.of("create", "new"),
            "remove", List.of("rm", "delete"));

    private UsageErrors() {}

    static Failure explain(ParameterException e, Catalog catalog) {
        if (e.getCause() instanceof Failure failure) {
            return e.getArgSpec() instanceof OptionSpec option ? failure.at(option.longestName()) : failure;
        }
        CommandSpec command = e.getCommandLine().getCommandSpec();
        Failure failure = e instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getUnmatched().isEmpty()
                ? unmatched(unmatched.getUnmatched().get(0), command, catalog)
                : Failure.usage(lowerFirst(String.valueOf(e.getMessage())));
        return failure.and("See: " + command.qualifiedName() + " --help");
    }

    private static Failure unmatched(String argument, CommandSpec command, Catalog catalog) {
        if (argument.startsWith("-") && argument.length() > 1) {
            String option = argument.split("=", 2)[0];
            String suggestion =
                    Suggestions.didYouMean(option, command.optionsMap().keySet());
            return Failure.usage("unknown option '" + option + "'")
                    .and(
                            suggestion.isEmpty()
                                            && !command.positionalParameters().isEmpty()
                                    ? "Put -- before an argument that begins with a dash"
                                    : suggestion);
        }
        Collection<String> commands = command.parent() == null
                ? catalog.names()
                : command.subcommands().keySet();
        return commands.isEmpty()
                ? Failure.usage("unexpected argument '" + argument + "'. Quote text that has spaces")
                : Failure.usage("unknown command '" + argument + "'").and(suggestCommand(argument, commands));
    }

    private static String suggestCommand(String typed, Collection<String> commands) {
        if (typed.contains("://") || typed.equals("connect")) {
            return "Name the broker with -u URL";
        }
        return commands.stream()
                .filter(command -> SYNONYMS.getOrDefault(command, List.of()).contains(typed))
                .findFirst()
                .map(command -> "Did you mean '" + command + "'?")
                .orElseGet(() -> Suggestions.didYouMean(typed, commands));
    }

    private static String lowerFirst(String text) {
        return text.substring(0, 1).toLowerCase(Locale.ROOT) + text.substring(1);
    }
}
