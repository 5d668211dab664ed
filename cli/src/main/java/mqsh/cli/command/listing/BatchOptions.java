package mqsh.cli.command.listing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Words;
import picocli.CommandLine.Option;

/** The options of a command that acts on one thing, on several, or on what selectors choose. */
public final class BatchOptions extends SelectorOptions {
    @Option(names = "--dry-run", description = "Show what is selected, and change nothing.")
    private boolean dryRun;

    @Option(names = "--force", description = "Do not ask for confirmation.")
    private boolean force;

    @Option(names = "--if-exists", description = "Succeed even if a name does not exist or nothing matches.")
    private boolean ifExists;

    @Override
    boolean changesSelection() {
        return true;
    }

    public boolean isDryRun() {
        return dryRun;
    }

    public boolean isForced() {
        return force;
    }

    public boolean ifExists() {
        return ifExists;
    }

    /** Whether the line names exactly one thing. Then no table is shown, and mqsh asks only if messages are at risk. */
    public boolean isAboutOne(List<?> names) {
        return names.size() == 1 && !dryRun;
    }

    /** A missing name with a wildcard in it was most likely meant as a pattern. */
    public void actOnOne(String noun, String name, Runnable action) {
        try {
            action.run();
        } catch (NotFoundException failure) {
            throw name.matches("(?s).*[*?].*")
                    ? new NotFoundException("no " + noun + " has the name '" + name
                            + "'. To select by it, write --pattern " + Words.shellWord(name))
                    : failure;
        }
    }

    /**
     * Requires either names or selectors on the line, and returns the selectors.
     *
     * @param named whether it has names, or something of the command's own that chooses
     */
    public RowFilter filter(Invocation invocation, String noun, boolean named) {
        RowFilter filter = filter();
        if (named == filter.narrows()) {
            throw new UsageException(
                    named
                            ? "give names, or --pattern and --where, but not both. Quote a pattern, or the shell expands it"
                            : "name a " + noun + ", or choose with --pattern GLOB or --where EXPR");
        }
        if (allVhosts() && named) {
            throw new UsageException("--all-vhosts goes with --pattern or --where, not with names");
        }
        if (allVhosts() && invocation.options().asTyped().vhost() != null) {
            throw new UsageException("--vhost and --all-vhosts both say where. Give one of them");
        }
        return filter;
    }

    /** Fails as not found if nothing was selected, so that a mistyped selector cannot look like success. */
    public List<JsonNode> requireSome(Invocation invocation, String noun, RowFilter filter, List<JsonNode> selected) {
        if (selected.isEmpty() && !ifExists) {
            throw new NotFoundException(
                            ("no " + noun + " on " + invocation.broker().name() + " matches " + filter).strip())
                    .and(filter.advice())
                    .and("If that is no error, add --if-exists");
        }
        return selected;
    }
}
