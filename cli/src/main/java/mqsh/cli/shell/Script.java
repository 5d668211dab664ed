package mqsh.cli.shell;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import mqsh.cli.command.ExitCode;
import mqsh.cli.command.Session;
import mqsh.cli.error.Failure;
import mqsh.cli.error.SilentExit;
import mqsh.cli.output.Notices;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** One run of a script. */
final class Script {
    private final String name;
    private final String text;
    private final boolean keepGoing;
    private final @Nullable JUnitReport report;

    /** The failures of lines and of background jobs, in the order in which they happened. */
    private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();

    Script(String name, String text, boolean keepGoing, @Nullable JUnitReport report) {
        this.name = name;
        this.text = text;
        this.keepGoing = keepGoing;
        this.report = report;
    }

    void run(Session session, Cancellation cancellation) {
        List<Statement> statements = Lexer.statements(text);
        if (report != null) {
            statements.forEach(statement -> report.announce(statement.line(), statement.withoutPasswords(text)));
        }
        Interpreter interpreter;
        try (Jobs jobs = new Jobs(console -> console, (job, line, failure) -> failed(line, failure, session))) {
            interpreter = new Interpreter(session, jobs);
            for (Statement statement : statements) {
                if (interpreter.exitStatus() != null || mustStop(cancellation)) {
                    break;
                }
                run(statement, interpreter, cancellation);
            }
        }
        Failure first = failures.peek();
        if (first != null && keepGoing) {
            new Notices(session.console(), false)
                    .warn(name + ": " + failures.size() + " of " + Words.count(statements.size(), "command")
                            + " failed");
            throw new SilentExit(ExitCode.statusOf(first));
        }
        if (first != null) {
            throw first;
        }
        cancellation.throwIfCancelled();
        int status = requireNonNullElse(interpreter.exitStatus(), 0);
        if (status != 0) {
            throw new SilentExit(status);
        }
    }

    private boolean mustStop(Cancellation cancellation) {
        Failure first = failures.peek();
        return cancellation.isCancelled() || (first != null && (!keepGoing || isOutputClosed(first)));
    }

    private void run(Statement statement, Interpreter interpreter, Cancellation cancellation) {
        Session session = interpreter.session();
        int line = statement.line();
        try {
            interpreter.run(
                    statement,
                    report == null ? session.console() : report.begin(line, session.console()),
                    cancellation);
        } catch (Failure failure) {
            failed(line, failure, session);
        } finally {
            if (report != null) {
                report.end(line);
            }
        }
    }

    private void failed(int line, @Nullable Failure failure, Session session) {
        if (failure == null || ExitCode.statusOf(failure) == 0) {
            return;
        }
        Failure placed = (isOutputClosed(failure) ? failure : failure.withMessage()).at(name + ":" + line);
        failures.add(placed);
        if (keepGoing) {
            session.report(placed);
        }
        if (report != null) {
            report.fail(line, placed);
        }
    }

    /** A nested script reports this by its status alone. */
    private static boolean isOutputClosed(Failure failure) {
        return ExitCode.statusOf(failure) == ExitCode.OUTPUT_CLOSED.status();
    }
}
