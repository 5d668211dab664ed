package mqsh.cli.shell;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.ParsedLine;
import mqsh.cli.command.Session;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Cancellation;

/** Fills in one statement's variables, and runs its {@code $(COMMAND)}s in this process. */
final class Expansion {
    /** Runs a builtin that only prints. */
    interface Builtins {
        void run(Builtin builtin, List<String> words, Session session, Cancellation cancellation);
    }

    private final Session session;
    private final Builtins builtins;
    private final Cancellation cancellation;

    /** The output of commands that took messages. It is printed if the line fails, since it may be the only copy. */
    private final List<CapturedOutput> taken = new ArrayList<>();

    Expansion(Session session, Builtins builtins, Cancellation cancellation) {
        this.session = session;
        this.builtins = builtins;
        this.cancellation = cancellation;
    }

    /** The statement's words. No command runs until the whole line is known to be valid. */
    List<String> words(Statement statement) {
        List<String> preview = withPlaceholders(statement);
        if (statement.words().stream().allMatch(word -> word.substitutions().isEmpty())) {
            return preview;
        }
        if (!statement.words().get(0).substitutions().isEmpty()) {
            throw new UsageException("what a command prints is never run. To keep it: set NAME $(COMMAND)");
        }
        boolean sets = Builtin.named(preview.get(0)) == Builtin.SET;
        if (sets) {
            if (statement.words().get(1).text().split("=", 2)[0].contains("$()")) {
                throw Builtin.SET.misused();
            }
            Assignment.parse(preview.subList(1, preview.size()));
        }
        return runCommands(statement, sets);
    }

    /** Expands the line with a placeholder for each command's output, to find mistakes before any command runs. */
    private List<String> withPlaceholders(Statement statement) {
        return statement.expand(session.environment().variables(), command -> {
            withPlaceholders(command);
            return "output";
        });
    }

    /** @param kept whether the output goes into a variable, where no later failure of the line can lose it */
    private List<String> runCommands(Statement statement, boolean kept) {
        try {
            return expand(statement, kept);
        } catch (Failure failure) {
            session.run(
                    (Action.Reads) invocation -> taken.stream()
                            .filter(capture -> !capture.isEmpty())
                            .forEach(capture -> invocation.out().text(capture.value())),
                    cancellation);
            throw failure;
        }
    }

    private List<String> expand(Statement statement, boolean kept) {
        return statement.expand(session.environment().variables(), command -> output(command, kept));
    }

    private String output(Statement command, boolean kept) {
        List<String> words = expand(command, false);
        CapturedOutput capture = new CapturedOutput();
        Session capturing = session.withConsole(session.console().writingTo(capture));
        Builtin builtin = Builtin.named(words.get(0));
        if (Jobs.asksForBackground(words) || (builtin != null && !builtin.onlyPrints())) {
            throw new UsageException((builtin == null ? "--background" : builtin.word()) + " cannot stand in $(...)");
        }
        if (builtin != null) {
            builtins.run(builtin, words, capturing, cancellation);
            return capture.value();
        }
        ParsedLine line = capturing.parse(words, cancellation);
        if (line.action().writes()) {
            if (!kept) {
                throw new UsageException(
                        line.name() + " changes the broker, so its output must not depend on the rest of "
                                + "this line. Keep it first: set NAME $(" + line.name() + " ...)");
            }
            taken.add(capture);
        }
        line.run();
        cancellation.throwIfCancelled();
        return capture.value();
    }
}
