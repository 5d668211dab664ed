package mqsh.cli.command.manual;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.command.HelpPages;
import mqsh.cli.support.Words;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * What the manual says about one command.
 *
 * @param name the whole of it, such as {@code mqsh queue list}
 * @param terms its arguments, then its own options
 * @param brokerTerms the options that only some kinds of broker understand
 */
record CommandReference(
        String name,
        String synopsis,
        String description,
        List<Term> terms,
        List<Term> brokerTerms,
        List<String> examples,
        List<CommandReference> subcommands) {
    record Term(String written, String meaning) {}

    static CommandReference of(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        spec.usageMessage().abbreviateSynopsis(true);
        Stream<Term> arguments = spec.positionalParameters().stream()
                .filter(argument -> !argument.hidden())
                .map(argument -> term(argument.paramLabel(), argument));

        return new CommandReference(
                spec.qualifiedName(),
                oneLine(command.getHelp().synopsis(0)),
                oneLine(spec.usageMessage().description()).replace("%%", "%"),
                Stream.concat(arguments, options(spec, false)).toList(),
                options(spec, true).toList(),
                Arrays.stream(spec.usageMessage().footer()).map(String::strip).toList(),
                spec.subcommands().values().stream()
                        .distinct()
                        .map(CommandReference::of)
                        .toList());
    }

    /** The first sentence of the description. */
    String summary() {
        return Words.firstSentence(description);
    }

    /** The name as one word, for a file or an anchor. */
    String slug() {
        return name.replace(' ', '-');
    }

    private static Stream<Term> options(CommandSpec spec, boolean brokerSpecific) {
        // Reflection returns fields in no fixed order, and the generated pages must not vary.
        return spec.options().stream()
                .filter(option -> !option.hidden() && !option.inherited())
                .filter(option -> HelpPages.isBrokerSpecific(option) == brokerSpecific)
                .sorted(Comparator.comparing(OptionSpec::longestName))
                .map(option -> term(
                        String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : ""),
                        option));
    }

    private static Term term(String written, ArgSpec argument) {
        return new Term(written, oneLine(argument.description()).replace("%%", "%"));
    }

    private static String oneLine(String... lines) {
        return String.join(" ", lines).replaceAll("(\\s|%n)+", " ").strip();
    }
}
