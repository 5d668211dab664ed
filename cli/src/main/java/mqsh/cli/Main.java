package mqsh.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mqsh.cli.command.CommandTrees;
import mqsh.cli.command.ExitCode;
import mqsh.cli.command.GlobalOptions;
import mqsh.cli.command.ParsedLine;
import mqsh.cli.command.Session;
import mqsh.cli.context.SavedContexts;
import mqsh.cli.driver.Connections;
import mqsh.cli.local.ResidentFolder;
import mqsh.cli.output.Console;
import mqsh.cli.resident.BriefCommands;
import mqsh.cli.resident.Resident;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Environment;

/** The process around one command line: the only place that knows the real streams, signals and exit. */
public final class Main {
    private Main() {}

    private static void tuneLibraries() {
        // picocli would otherwise load JDBC, java.time and Groovy classes on every start.
        System.setProperty("picocli.converters.excludes", ".*");
        System.setProperty("picocli.disable.closures", "true");
        // Naming the no-op logger avoids a search of every jar.
        System.setProperty("slf4j.provider", "org.slf4j.nop.NOPServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
    }

    public static void main(String[] arguments) throws IOException {
        // Data is written to the descriptor itself, so whatever uses System.out is some library's logging.
        System.setOut(System.err);
        tuneLibraries();
        if (Boolean.getBoolean(ResidentFolder.IS_RESIDENT)) {
            reside();
        } else {
            runOnce(List.of(arguments));
        }
    }

    private static void runOnce(List<String> arguments) {
        Cancellation cancellation = new Cancellation();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Thread onSignal = new Thread(() -> windDown(cancellation, status), "mqsh-signal");
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            status.complete(run(arguments, Console.ofProcess(), Environment.ofProcess(), cancellation));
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

    /** Runs the resident process. On a signal it finishes the commands that have begun. */
    private static void reside() throws IOException {
        Cancellation retiring = new Cancellation();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            retiring.cancel();
            status.join();
        }));
        try {
            new Resident(ResidentFolder.ofLauncher().orElseThrow(), program(), retiring).run();
        } finally {
            status.complete(ExitCode.DONE.status());
        }
        System.exit(status.join());
    }

    private static Resident.Program program() {
        CommandTrees trees = new CommandTrees(new Commands());
        return (contexts, console, environment) -> new Session(
                trees,
                contexts,
                new Connections(Drivers::forScheme),
                console,
                environment,
                new GlobalOptions(),
                null,
                null);
    }

    /** Runs one command line as the process would, and returns its exit status. */
    public static int run(List<String> arguments, Console console, Environment environment, Cancellation cancellation) {
        Session session = program().session(new SavedContexts(true), console, environment);
        try (Connections connections = session.connections()) {
            return session.execute(() -> {
                ParsedLine line = session.parse(spelledOut(arguments), cancellation);
                try {
                    line.run();
                } finally {
                    if (Boolean.getBoolean("mqsh.resident.missed") && BriefCommands.includes(line)) {
                        ResidentFolder.ofLauncher().ifPresent(ResidentFolder::noteMissed);
                    }
                }
            });
        }
    }

    /** Rewrites two short forms: {@code help COMMAND}, and the script path that {@code #!/usr/bin/env mqsh} passes. */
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
                .halt(status.completeOnTimeout(
                                ExitCode.INTERRUPTED.status(), Cancellation.GRACE.toSeconds(), TimeUnit.SECONDS)
                        .join());
    }
}
