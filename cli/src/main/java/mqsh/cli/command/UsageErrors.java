package mqsh.cli.command;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Suggestions;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns picocli's complaints into one line with a next step. */
final class UsageErrors {

    private UsageErrors() {}

    static Failure explain(ParameterException e, List<String> line, Catalog catalog) {
        if (e.getCause() instanceof Failure failure) {
            return e.getArgSpec() instanceof OptionSpec option ? failure.at(option.longestName()) : failure;
        }
        CommandSpec command = e.getCommandLine().getCommandSpec();
        // In "declare queue x", the mistake is the first word, whatever picocli made of the rest.
        List<String> atRoot = command.root().commandLine().getUnmatchedArguments();
        if (!atRoot.isEmpty() && line.contains(atRoot.get(0))) {
            return unmatched(line.subList(line.indexOf(atRoot.get(0)), line.size()), command.root(), catalog)
                    .and("See: mqsh --help");
        }
        Failure failure = e instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getUnmatched().isEmpty()
                ? unmatched(unmatched.getUnmatched(), command, catalog)
                : new UsageException(lowerFirst(String.valueOf(e.getMessage())));
        return failure.and("See: " + command.qualifiedName() + " --help");
    }

    private static Failure unmatched(List<String> words, CommandSpec command, Catalog catalog) {
        String argument = words.get(0);
        if (argument.startsWith("-") && argument.length() > 1) {
            String option = argument.split("=", 2)[0];
            String known = OtherWords.forOption(option, command);
            String suggestion = known.isEmpty()
                    ? Suggestions.didYouMean(option, command.optionsMap().keySet())
                    : known;
            return new UsageException("unknown option '" + option + "'")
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
                ? new UsageException("unexpected argument '" + argument + "'. Quote text that has spaces")
                : new UsageException("unknown command '" + argument + "'")
                        .and(suggestCommand(
                                argument,
                                commands,
                                command.parent() == null
                                        ? OtherWords.topLevel(words, catalog)
                                        : OtherWords.command(argument, commands)));
    }

    private static String suggestCommand(String typed, Collection<String> commands, Optional<String> ours) {
        if (typed.contains("://") || typed.equals("connect")) {
            return "Name the broker with -u URL";
        }
        return ours.map(command -> "Did you mean '" + command + "'?")
                .orElseGet(() -> Suggestions.didYouMean(typed, commands));
    }

    private static String lowerFirst(String text) {
        return text.substring(0, 1).toLowerCase(Locale.ROOT) + text.substring(1);
    }
}
