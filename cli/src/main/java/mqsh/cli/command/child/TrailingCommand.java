package mqsh.cli.command.child;

import java.util.List;
import mqsh.cli.error.UsageException;
import picocli.CommandLine.Model.CommandSpec;

/** Splits the arguments of a command at {@code --}. picocli gives the words before and after it as one list. */
public record TrailingCommand(List<String> before, List<String> command) {
    public static TrailingCommand of(CommandSpec spec, List<String> positionals, int mostBefore) {
        List<String> typed = spec.root().commandLine().getParseResult().originalArgs();
        int mark = typed.indexOf("--");
        if (mark == typed.size() - 1) {
            throw new UsageException("no command follows --");
        }
        int split = mark < 0 ? positionals.size() : Math.max(0, positionals.size() - (typed.size() - mark - 1));
        if (split > mostBefore) {
            throw new UsageException(
                    "unexpected argument '" + positionals.get(mostBefore) + "'. A command to run goes after --");
        }
        return new TrailingCommand(positionals.subList(0, split), positionals.subList(split, positionals.size()));
    }
}
