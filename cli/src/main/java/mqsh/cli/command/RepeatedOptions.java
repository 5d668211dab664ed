package mqsh.cli.command;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.error.UsageException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Refuses a single-valued option that is given twice with different values. picocli would keep only the last. */
final class RepeatedOptions {
    private RepeatedOptions() {}

    /** A global option counts before and after the command's name alike. */
    static void refuse(ParseResult line) {
        Map<String, String> given = new HashMap<>();
        for (ParseResult part = line; part != null; part = part.subcommand()) {
            for (OptionSpec option : part.matchedOptionsSet()) {
                for (String value : holdsOneValue(option) ? option.originalStringValues() : List.<String>of()) {
                    // Either may be a URL with a password, so neither is shown.
                    if (!given.computeIfAbsent(option.longestName(), name -> value)
                            .equals(value)) {
                        throw new UsageException(option.longestName() + " is given twice, with different values. "
                                + (option.longestName().equals("--where") ? "Join them with 'and'" : "Keep one"));
                    }
                }
            }
        }
    }

    private static boolean holdsOneValue(OptionSpec option) {
        return !option.isMultiValue() && option.arity().max() > 0;
    }
}
