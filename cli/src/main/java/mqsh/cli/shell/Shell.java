package mqsh.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.IOError;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import mqsh.cli.command.ExitCode;
import mqsh.cli.command.Invocation;
import mqsh.cli.context.SavedContexts;
import mqsh.cli.driver.Target;
import mqsh.cli.error.Failure;
import mqsh.cli.output.Console;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Notices;
import mqsh.cli.output.Style;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Version;
import mqsh.cli.support.Words;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** The loop that reads a line at a terminal and runs it. */
final class Shell {
    private final Terminal terminal;
    private final Invocation invocation;
    private final Console console;
    private final Jobs jobs;
    private final Interpreter interpreter;
    private final LiveNames names;
    private final LineReader reader;
    private final AtomicInteger interrupts = new AtomicInteger();
    private final boolean coloured;

    Shell(Terminal terminal, Invocation invocation) {
        this.terminal = terminal;
        this.invocation = invocation;
        console = invocation.console().withoutDataInput();
        coloured = invocation.out().isColoured();
        jobs = new Jobs(this::abovePrompt, this::jobEnded);
        interpreter = new Interpreter(invocation.session().withConsole(console), jobs);
        names = new LiveNames(interpreter::session);
        LineAssistant editing = new LineAssistant(
                Vocabulary.of(invocation.session().commandTree()).withBuiltins(), names, jobs, coloured);
        reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .appName("mqsh")
                .parser(new LineParser())
                .completer(editing)
                .highlighter(editing)
                .history(new SafeHistory())
                .variable(LineReader.HISTORY_FILE, SafeHistory.file(invocation))
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "> ")
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, false)
                .build();
    }

    int run() {
        invocation
                .notices()
                .info("mqsh " + Version.current() + ". Tab completes, help lists the commands, Ctrl-D leaves.");
        terminal.handle(Terminal.Signal.INT, signal -> interrupts.incrementAndGet());
        Cancellation finished = leaveOnSignal();
        try (jobs) {
            while (interpreter.exitStatus() == null
                    && !invocation.cancellation().isCancelled()) {
                try {
                    runAll(reader.readLine(prompt()));
                } catch (UserInterruptException e) {
                    // Ctrl-C at the prompt only drops the line.
                }
            }
        } catch (EndOfFileException e) {
            return 0;
        } catch (IllegalStateException | IOError e) {
            // JLine gives the terminal up on a signal, which cancels the shell a moment before or after.
            if (invocation.cancellation().sleep(Duration.ofSeconds(1))) {
                throw e;
            }
        } finally {
            finished.cancel();
        }
        return requireNonNullElse(interpreter.exitStatus(), ExitCode.INTERRUPTED.status());
    }

    /** SIGTERM and SIGHUP cancel the shell's own invocation, which a reader waiting for a key would not notice. */
    private Cancellation leaveOnSignal() {
        Cancellation finished = new Cancellation();
        Daemons.start("mqsh-shell", () -> {
            while (finished.sleep(Cancellation.SLICE)) {
                if (invocation.cancellation().isCancelled()) {
                    terminal.raise(Terminal.Signal.INT);
                }
            }
        });
        return finished;
    }

    /** Of several pasted lines, none runs after one that failed. */
    private void runAll(String text) {
        for (Statement statement : Lexer.statements(text)) {
            if (interpreter.exitStatus() != null || !run(statement)) {
                break;
            }
        }
        names.forget();
    }

    /** Runs the statement on its own thread, so that a second Ctrl-C returns to the prompt even if it is stuck. */
    private boolean run(Statement statement) {
        Cancellation cancellation = new Cancellation();
        AtomicBoolean succeeded = new AtomicBoolean();
        Cancellation ended = new Cancellation();
        interrupts.set(0);
        Daemons.start("mqsh-shell", () -> {
            try {
                interpreter.run(statement, console, cancellation);
                succeeded.set(true);
            } catch (Failure failure) {
                interpreter.session().report(failure);
            } finally {
                ended.cancel();
            }
        });
        while (ended.sleep(Duration.ofMillis(20))) {
            if (interrupts.get() > 0) {
                cancellation.cancel();
            }
            if (interrupts.get() > 1 && !invocation.cancellation().isCancelled()) {
                invocation.notices().warn("the command is still winding down, and will say how it ended");
                return false;
            }
        }
        return succeeded.get() && !cancellation.isCancelled();
    }

    private String prompt() {
        String broker;
        try {
            broker = describe(
                    interpreter.session().withContexts(new SavedContexts(false)).target());
        } catch (Failure nextCommandWillSayWhy) {
            broker = "?";
        }
        String shown = Escapes.line(broker).replace("%", "%%");
        return "mqsh " + (coloured ? Style.CYAN.apply(shown) : shown)
                + (jobs.count() == 0 ? "" : " [" + Words.count(jobs.count(), "job") + "]") + "> ";
    }

    private static String describe(Target target) {
        return requireNonNullElse(target.context(), target.url().toString())
                + (target.vhost() == null ? "" : " " + target.vhost())
                + (target.readOnly() ? " (read-only)" : "");
    }

    private Console abovePrompt(Console line) {
        return new Console(
                line.in(),
                line.outIsTerminal() ? printingAbove() : line.out(),
                printingAbove(),
                false,
                line.outIsTerminal(),
                false,
                false);
    }

    /** A stream whose flush returns only when the text is on the screen, since a message is acknowledged after that. */
    private OutputStream printingAbove() {
        return new ByteArrayOutputStream() {
            @Override
            public synchronized void flush() throws IOException {
                try {
                    if (size() > 0) {
                        reader.printAbove(toString(UTF_8));
                    }
                } catch (IllegalStateException closed) {
                    // A signal that ends the process makes JLine give the terminal up first.
                    writeTo(console.err());
                }
                reset();
            }
        };
    }

    private void jobEnded(int number, int line, @Nullable Failure failure) {
        Notices notices = new Notices(abovePrompt(console), false);
        if (failure == null) {
            notices.info("Job " + number + " has ended.");
        } else {
            notices.warn(failure.withMessage().at("job " + number).getMessage());
        }
    }
}
