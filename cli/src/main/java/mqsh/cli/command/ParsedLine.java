package mqsh.cli.command;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.driver.Connections;
import mqsh.cli.driver.Target;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.ParseResult;

/** A command line that has been parsed and not yet run. Its accessors stay valid until a later line reuses its tree. */
public final class ParsedLine {
    private final Session session;
    private final CommandTree tree;
    private final Action action;
    private final Invocation invocation;

    ParsedLine(Session session, CommandTree tree, Action action, Invocation invocation) {
        this.session = session;
        this.tree = tree;
        this.action = action;
        this.invocation = invocation;
    }

    public Action action() {
        return action;
    }

    /** Such as {@code queue list}; empty if the line asks for help or names no command. */
    public String name() {
        return tree.lastRun() == null
                ? ""
                : innermost().commandSpec().qualifiedName().substring("mqsh ".length());
    }

    /** The value of one of the command's own options, if the line gives it. */
    public @Nullable Object option(String name) {
        return innermost().matchedOptionValue(name, null);
    }

    /** The text of every argument, and of every option's value. */
    public List<String> values() {
        List<String> values = new ArrayList<>();
        for (ParseResult level = tree.parsed(); level != null; level = level.subcommand()) {
            for (ArgSpec matched : level.matchedOptionsSet()) {
                values.addAll(matched.originalStringValues());
            }
            for (ArgSpec matched : level.matchedPositionalsSet()) {
                values.addAll(matched.originalStringValues());
            }
        }
        return values;
    }

    public GlobalOptions options() {
        return invocation.options();
    }

    /** Connects to nothing. */
    public Target target() {
        return invocation.target();
    }

    /** Null if the line has not needed a broker so far. */
    public @Nullable Target usedTarget() {
        return invocation.chosenTarget();
    }

    /** The same line, to run over other connections than its session's. */
    public ParsedLine over(Connections connections) {
        Session other = session.withConnections(connections);
        return new ParsedLine(other, tree, action, invocation.in(other));
    }

    /** Throws nothing but {@link mqsh.cli.support.Failure}. */
    public void run() {
        session.guarded(tree, () -> {
            invocation.run();
            return this;
        });
        drop();
    }

    /** Returns the picocli model to the pool, for the next line. */
    public void drop() {
        session.trees().giveBack(tree);
    }

    private ParseResult innermost() {
        ParseResult level = tree.parsed();
        while (level.hasSubcommand()) {
            level = level.subcommand();
        }
        return level;
    }
}
