package mqsh.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mqsh.cli.command.CommandTrees;
import mqsh.cli.command.GlobalOptions;
import mqsh.cli.command.Session;
import mqsh.cli.context.SavedContexts;
import mqsh.cli.driver.Connections;
import mqsh.cli.output.Console;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Environment;
import mqsh.cli.support.ExitCode;

/** The process around one command line: the only place that knows the real streams, signals and exit. */
public final class Main {
    /** How long a command may take to wind down after a signal. */
    private static final long GRACE_SECONDS = 20;

    private Main() {}

    private static void tuneLibraries() {
        // picocli would otherwise load JDBC, java.time and Groovy classes on every start.
        System.setProperty("picocli.converters.excludes", ".*");
        System.setProperty("picocli.disable.closures", "true");
        // Naming the logger, which is none, spares a search through every jar.
        System.setProperty("slf4j.provider", "org.slf4j.nop.NOPServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
    }

    public static void main(String[] arguments) {
        // Data is written to the descriptor itself, so whatever uses System.out is some library's logging.
        System.setOut(System.err);
        tuneLibraries();
        Cancellation cancellation = new Cancellation();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Thread onSignal = new Thread(() -> windDown(cancellation, status), "mqsh-signal");
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            status.complete(run(List.of(arguments), Console.ofProcess(), Environment.ofProcess(), cancellation));
        } finally {
            status.complete(ExitCode.OTHER.status());
        }
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException signalled) {
            return;
        }
        System.exit(status.join());
    }

    /** Runs one command line as the process would, and returns its exit status. */
    public static int run(List<String> arguments, Console console, Environment environment, Cancellation cancellation) {
        try (Connections connections = new Connections(Drivers::forScheme)) {
            Session session = new Session(
                    new CommandTrees(new Commands()),
                    new SavedContexts(true),
                    connections,
                    console,
                    environment,
                    new GlobalOptions(),
                    null,
                    null);
            return session.execute(spelledOut(arguments), cancellation);
        }
    }

    /** {@code help COMMAND}, and the bare path that a script beginning with {@code #!/usr/bin/env mqsh} is started with. */
    private static List<String> spelledOut(List<String> arguments) {
        String first = arguments.isEmpty() ? "" : arguments.get(0);
        List<String> line = new ArrayList<>(arguments);
        if (first.equals("help")) {
            line.remove(0);
            line.add("--help");
        } else if (!first.startsWith("-") && !first.contains(":") && (first.contains("/") || first.endsWith(".mqsh"))) {
            line.add(0, "run");
        }
        return line;
    }

    /** On Ctrl-C or SIGTERM the command finishes what is in flight, says what it did, and chooses the status. */
    private static void windDown(Cancellation cancellation, CompletableFuture<Integer> status) {
        cancellation.cancel();
        Runtime.getRuntime()
                .halt(status.completeOnTimeout(ExitCode.INTERRUPTED.status(), GRACE_SECONDS, TimeUnit.SECONDS)
                        .join());
    }
}
