package mqsh.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import mqsh.cli.command.Action;
import mqsh.cli.command.Contexts;
import mqsh.cli.command.ForeignCommands;
import mqsh.cli.command.HelpPages;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.Session;
import mqsh.cli.driver.Broker;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Console;
import mqsh.cli.output.Output;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Secrets;
import mqsh.cli.support.Suggestions;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one shell or script, and keeps what lasts between them: variables, the broker and jobs. */
final class Interpreter {
    private final Map<String, String> assigned = new TreeMap<>();
    private final Jobs jobs;
    private volatile Session session;
    private volatile @Nullable Integer exitStatus;

    Interpreter(Session session, Jobs jobs) {
        this.session = session.following(this::follow);
        this.jobs = jobs;
    }

    private void follow(Contexts.Choice choice) {
        session = session.switchedTo(choice);
    }

    Session session() {
        return session;
    }

    /** Null until {@code exit}. */
    @Nullable
    Integer exitStatus() {
        return exitStatus;
    }

    /** Throws nothing but {@link Failure}. */
    void run(Statement statement, Console console, Cancellation cancellation) {
        Session here = session.withConsole(console);
        List<String> words = new Expansion(here, this::runBuiltin, cancellation).words(statement);
        if (words.isEmpty()) {
            return;
        }
        Builtin builtin = Builtin.named(words.get(0));
        if (builtin != null) {
            runBuiltin(builtin, words, here, cancellation);
        } else if (Jobs.asksForBackground(words)) {
            jobs.start(statement.line(), words, here, cancellation);
        } else {
            suggestBuiltin(words.get(0));
            here.run(words, cancellation);
        }
    }

    private void runBuiltin(Builtin builtin, List<String> words, Session here, Cancellation cancellation) {
        here.run((Action.Reads) invocation -> run(builtin, words.subList(1, words.size()), invocation), cancellation);
    }

    private void suggestBuiltin(String word) {
        List<String> known = new ArrayList<>(session.catalog().names());
        if (!known.contains(word) && !ForeignCommands.isKnown(word)) {
            Stream.of(Builtin.values()).map(Builtin::word).forEach(known::add);
            if (Builtin.named(Suggestions.closest(word, known).orElse("")) != null) {
                throw new UsageException("unknown command '" + word + "'").and(Suggestions.didYouMean(word, known));
            }
        }
    }

    private void run(Builtin builtin, List<String> arguments, Invocation invocation) {
        if (arguments.equals(List.of("--help"))) {
            help(List.of(builtin.word()), invocation);
            return;
        }
        switch (builtin) {
            case CONNECT -> connect(arguments, invocation);
            case SET -> set(arguments, invocation.out());
            case UNSET -> arguments.forEach(name -> assign(name, null));
            case ECHO -> invocation.out().text(String.join(" ", arguments));
            case UUID -> {
                if (!arguments.isEmpty()) {
                    throw builtin.misused();
                }
                invocation.out().line(UUID.randomUUID().toString());
            }
            case SLEEP -> {
                if (arguments.size() != 1) {
                    throw builtin.misused();
                }
                invocation.cancellation().sleepOrThrow(Durations.parse(arguments.get(0)));
            }
            case CLEAR ->
                invocation.out().write((invocation.console().outIsTerminal() ? "\033[H\033[2J" : "").getBytes(UTF_8));
            case JOBS -> jobs.list(invocation.out());
            case STOP -> jobs.stop(arguments);
            case HELP -> help(arguments, invocation);
            case EXIT -> exit(arguments);
        }
    }

    /** Switches to another broker. If that one cannot be reached, the shell stays on the current one. */
    private void connect(List<String> arguments, Invocation invocation) {
        if (arguments.isEmpty()) {
            throw Builtin.CONNECT.misused();
        }
        List<String> options = new ArrayList<>(arguments);
        String first = arguments.get(0);
        if (!first.startsWith("-")) {
            options.add(0, first.contains(":") || first.equals("local") ? "--url" : "--context");
        }
        Session changed = session.withOptions(options);
        Broker broker = changed.connections().broker(changed.target(), changed.environment());
        String product = broker.identify();
        invocation.cancellation().throwIfCancelled();
        session = changed;
        invocation
                .notices()
                .info("Connected to " + broker.name() + (product.isEmpty() ? "" : " (" + product + ")") + ".");
    }

    private void set(List<String> arguments, Output out) {
        if (arguments.isEmpty()) {
            assigned.forEach((name, value) -> out.text(name + "=" + Secrets.hidden(name, value, "***")));
            return;
        }
        Assignment assignment = Assignment.parse(arguments);
        assign(assignment.name(), assignment.value());
    }

    /** Variables are the environment of later lines, and of the programs that those start. */
    private void assign(String name, @Nullable String value) {
        assigned.compute(name, (unused, old) -> value);
        session = session.withEnvironment(session.environment().with(name, value));
    }

    private static void help(List<String> topic, Invocation invocation) {
        Output out = invocation.out();
        Builtin one = topic.isEmpty() ? null : Builtin.named(topic.get(0));
        if (one != null) {
            out.line("Usage: " + one.synopsis() + "\n" + one.description + "\n\nExamples:\n  " + one.example);
            return;
        }
        if (!topic.isEmpty()) {
            invocation
                    .session()
                    .run(Stream.concat(topic.stream(), Stream.of("--help")).toList(), invocation.cancellation());
            return;
        }
        out.line(HelpPages.commands(invocation).strip() + "\n\nIn the shell and in scripts:");
        Stream.of(Builtin.values())
                .forEach(builtin -> out.line(HelpPages.entry(invocation, builtin.word(), builtin.description)
                        .stripTrailing()));
    }

    private void exit(List<String> arguments) {
        String status = arguments.isEmpty() ? "0" : String.join(" ", arguments);
        if (!status.matches("\\d{1,3}") || Integer.parseInt(status) > 255) {
            throw Builtin.EXIT.misused();
        }
        exitStatus = Integer.valueOf(status);
    }
}
