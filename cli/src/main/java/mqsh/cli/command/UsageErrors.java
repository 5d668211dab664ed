package mqsh.cli.command;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Suggestions;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns picocli's errors into one line with a next step. */
final class UsageErrors {
    private UsageErrors() {}

    static Failure explain(ParameterException e, List<String> line, Catalog catalog) {
        CommandSpec command = e.getCommandLine().getCommandSpec();
        // In "declare queue x", the mistake is the first word, whatever picocli made of the rest.
        List<String> atRoot = command.root().commandLine().getUnmatchedArguments();
        if (!atRoot.isEmpty() && line.contains(atRoot.get(0))) {
            return unmatched(line.subList(line.indexOf(atRoot.get(0)), line.size()), command.root(), catalog)
                    .and("See: mqsh --help");
        }
        if (e.getCause() instanceof Failure failure) {
            return e.getArgSpec() instanceof OptionSpec option
                    ? failure.at(option.longestName())
                            .and(ForeignOptions.adviceOnValue(option.longestName(), String.valueOf(e.getValue())))
                    : failure;
        }
        // An unknown option often takes the place of a required argument, and is the more useful thing to report.
        List<String> unknown = e instanceof UnmatchedArgumentException unmatched
                ? unmatched.getUnmatched()
                : e.getCommandLine().getUnmatchedArguments();
        Failure failure = unknown.isEmpty()
                ? new UsageException(lowerFirst(String.valueOf(e.getMessage())))
                : unmatched(unknown, command, catalog);
        return failure.and("See: " + command.qualifiedName() + " --help");
    }

    /** Other tools name the host with {@code -h}. Printing the help and exiting 0 would pass for a message sent. */
    static void refuseHostAfterHelp(List<String> line, CommandSpec command) {
        int next = line.indexOf("-h") + 1;
        boolean hasValue = next > 0 && next < line.size() && !line.get(next).startsWith("-");
        if (hasValue && !List.of(command.qualifiedName().split(" ")).contains(line.get(next))) {
            throw new UsageException("-h shows the help, and takes no value").and(ForeignOptions.USE_URL);
        }
    }

    /** @param words from the first that the command does not know */
    static Failure unmatched(List<String> words, CommandSpec command, Catalog catalog) {
        String word = words.get(0);
        List<String> path =
                Stream.of(command.qualifiedName().split(" ")).skip(1).toList();
        List<String> typed = Stream.concat(path.stream(), words.stream()).toList();
        if (word.startsWith("-") && word.length() > 1) {
            return unknownOption(word.split("=", 2)[0], command, typed);
        }
        if (path.isEmpty()) {
            return unknownCommand(word, catalog.names(), new ForeignCommands(catalog).suggest(typed));
        }
        Set<String> subcommands = command.subcommands().keySet();
        if (subcommands.isEmpty()) {
            return unexpectedArgument(word, command, typed);
        }
        Optional<String> meant = otherCommand(typed, command)
                .or(() -> ForeignCommands.among(word, subcommands))
                .or(() -> Suggestions.closest(word, subcommands))
                .or(() -> new ForeignCommands(catalog).suggest(words).filter(ours -> !ours.contains(" ")));
        return unknownCommand(word, subcommands, meant)
                .and(meant.isEmpty() ? "Choose one of: " + String.join(", ", subcommands) : "");
    }

    private static Optional<String> otherCommand(List<String> typed, CommandSpec command) {
        return ForeignCommands.phrase(typed)
                .filter(ours -> !command.qualifiedName().equals("mqsh " + ours));
    }

    private static Failure unknownOption(String option, CommandSpec command, List<String> typed) {
        Optional<String> otherCommand =
                command.subcommands().isEmpty() ? Optional.empty() : otherCommand(typed, command);
        String advice = Stream.of(
                        otherCommand.map(UsageErrors::didYouMean).orElse(""),
                        ForeignOptions.advice(option, command),
                        // Every short option is one letter away from every other.
                        option.length() > 2
                                ? Suggestions.didYouMean(
                                        option, command.optionsMap().keySet())
                                : "",
                        command.positionalParameters().isEmpty()
                                ? ""
                                : "Put -- before an argument that begins with a dash")
                .filter(sentence -> !sentence.isEmpty())
                .findFirst()
                .orElse("");
        return new UsageException("unknown option '" + option + "'").and(advice);
    }

    private static Failure unknownCommand(String word, Collection<String> known, Optional<String> meant) {
        return new UsageException("unknown command '" + word + "'")
                .and(
                        word.contains("://") || word.equals("connect")
                                ? "Name the broker with -u URL"
                                : meant.map(UsageErrors::didYouMean)
                                        .orElseGet(() -> Suggestions.didYouMean(word, known)));
    }

    private static Failure unexpectedArgument(String word, CommandSpec command, List<String> typed) {
        String advice;
        if (word.matches("\\w+=.*")) {
            advice = "mqsh takes no NAME=VALUE here. Write: " + ForeignOptions.synopsis(command) + " [OPTIONS]";
        } else if (!command.positionalParameters().isEmpty()) {
            advice = "Quote text that has spaces";
        } else if (command.findOption("--columns") != null && !word.matches("list|ls")) {
            advice = "To choose rows, use --pattern GLOB, and to choose fields, --columns FIELD,...";
        } else {
            advice = otherCommand(typed, command)
                    .map(UsageErrors::didYouMean)
                    .orElse(command.qualifiedName() + " takes no arguments" + optionsForNames(command));
        }
        return new UsageException("unexpected argument '" + word + "'").and(advice);
    }

    private static String optionsForNames(CommandSpec command) {
        List<String> options = Stream.of("--exchange", "--key", "--queue")
                .filter(command.optionsMap()::containsKey)
                .toList();
        return options.isEmpty() ? "" : ". Put " + String.join(" or ", options) + " before a name";
    }

    private static String didYouMean(String command) {
        return "Did you mean '" + command + "'?";
    }

    private static String lowerFirst(String text) {
        return text.substring(0, 1).toLowerCase(Locale.ROOT) + text.substring(1);
    }
}
