package mqsh.cli.command;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import mqsh.cli.driver.Connections;
import mqsh.cli.driver.Target;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.output.Console;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Notices;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/**
 * Runs command lines. A one-shot command, a shell and a script each have one session. The copies that the {@code with}
 * methods make share its connections.
 *
 * @param defaults the global options of the enclosing shell or script
 * @param onListening only for a background job: to be run once its subscription is live
 * @param onContextChosen only in a shell or script, which follows {@code context use}
 */
public record Session(
        CommandTrees trees,
        Contexts contexts,
        Connections connections,
        Console console,
        Environment environment,
        GlobalOptions defaults,
        @Nullable Runnable onListening,
        @Nullable Consumer<Contexts.Choice> onContextChosen) {
    public Catalog catalog() {
        return trees.catalog();
    }

    public Session withConsole(Console other) {
        return new Session(trees, contexts, connections, other, environment, defaults, onListening, onContextChosen);
    }

    Session withConnections(Connections other) {
        return new Session(trees, contexts, other, console, environment, defaults, onListening, onContextChosen);
    }

    public Session withEnvironment(Environment other) {
        return new Session(trees, contexts, connections, console, other, defaults, onListening, onContextChosen);
    }

    public Session withDefaults(GlobalOptions other) {
        return new Session(trees, contexts, connections, console, environment, other, onListening, onContextChosen);
    }

    public Session withContexts(Contexts other) {
        return new Session(trees, other, connections, console, environment, defaults, onListening, onContextChosen);
    }

    public Session inBackground(Runnable whenLive) {
        return new Session(trees, contexts, connections, console, environment, defaults, whenLive, onContextChosen);
    }

    public Session following(Consumer<Contexts.Choice> follower) {
        return new Session(trees, contexts, connections, console, environment, defaults, onListening, follower);
    }

    /**
     * Switches to the chosen context. The choice goes into the environment, so child processes follow it too, and any
     * option or variable that would override it is removed.
     */
    public Session switchedTo(Contexts.Choice choice) {
        return withDefaults(defaults.withoutBroker())
                .withEnvironment(environment
                        .with("MQSH_CONTEXT", choice.name())
                        .with("MQSH_URL", choice.name() == null ? "local" : null)
                        .with("MQSH_API", null));
    }

    /** With these global options as the defaults, over those that it has. */
    public Session withOptions(List<String> arguments) {
        CommandTree tree = new CommandTree(catalog(), List.of());
        tree.parse(arguments);
        tree.options().inherit(defaults);
        return withDefaults(tree.options());
    }

    /** The broker of a line that names none. */
    public Target target() {
        return Targets.resolve(defaults, environment, contexts);
    }

    /** Every command, for completion and reference pages. */
    public CommandLine commandTree() {
        return commandTree(catalog().names());
    }

    public CommandLine commandTree(List<String> commands) {
        return new CommandTree(catalog(), commands).commandLine();
    }

    /** Runs one line, prints its failure if any, and returns its exit status. */
    public int execute(List<String> arguments, Cancellation cancellation) {
        return execute(() -> run(arguments, cancellation));
    }

    public int execute(Runnable line) {
        try {
            line.run();
            return ExitCode.DONE.status();
        } catch (Failure failure) {
            report(failure);
            return ExitCode.statusOf(failure);
        }
    }

    public void report(Failure failure) {
        if (!failure.getMessage().isEmpty()) {
            new Notices(console, false).warn(failure.getMessage());
        }
    }

    /** Runs one line, and throws nothing but {@link Failure}. */
    public void run(List<String> arguments, Cancellation cancellation) {
        parse(arguments, cancellation).run();
    }

    /** Parses a line without running it. */
    public ParsedLine parse(List<String> arguments, Cancellation cancellation) {
        CommandTree tree = trees.borrow(arguments);
        return guarded(tree, () -> {
            Action action = tree.parse(arguments);
            tree.options().inherit(defaults);
            return new ParsedLine(this, tree, action, new Invocation(this, tree.options(), action, cancellation));
        });
    }

    /** Turns whatever the work throws into a {@link Failure}. */
    <T> T guarded(CommandTree tree, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError thrown) {
            if (tree.options().verbose) {
                printTrace(thrown);
            }
            throw asFailure(thrown);
        }
    }

    /** Runs an action that is not in the catalog, such as a shell builtin. */
    public void run(Action action, Cancellation cancellation) {
        try {
            new Invocation(this, defaults, action, cancellation).run();
        } catch (RuntimeException thrown) {
            throw asFailure(thrown);
        }
    }

    public static Failure asFailure(Throwable thrown) {
        if (thrown instanceof Failure failure) {
            return failure;
        }
        String message = thrown instanceof OutOfMemoryError
                ? "out of memory. Give Java more, as in MQSH_JAVA_OPTS=-Xmx4g"
                : "unexpected " + thrown + ". Run it again with --verbose to see where";
        return new UnexpectedException(message, thrown);
    }

    private void printTrace(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        new Notices(console, false)
                .line(Escapes.block(Words.withoutPasswords(trace.toString().strip())));
    }
}
