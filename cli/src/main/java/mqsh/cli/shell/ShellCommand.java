package mqsh.cli.shell;

import java.io.IOException;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.Session;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import picocli.CommandLine.Command;

@Command(
        name = "shell",
        description = "Start the interactive shell.",
        footer = {"mqsh", "mqsh -u amqp://app@mq1/shop shell"})
public final class ShellCommand implements Action.Reads {
    @Override
    public void run(Invocation invocation) {
        if (!invocation.console().inIsTerminal()) {
            invocation.session().run(List.of("run", "-"), invocation.cancellation());
            return;
        }
        Session session = invocation.session().withConsole(invocation.console().withoutDataInput());
        try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .build();
            boolean more = true;
            while (more) {
                more = runLine(reader, session);
            }
        } catch (IOException e) {
            throw new Failure(ExitCode.OTHER, "cannot use the terminal: " + Failure.reason(e), e);
        }
    }

    /** Returns false when the user leaves. */
    private static boolean runLine(LineReader reader, Session session) {
        try {
            List<String> words = ShellWords.split(reader.readLine("mqsh> "));
            if (words.equals(List.of("exit"))) {
                return false;
            }
            Cancellation cancellation = new Cancellation();
            reader.getTerminal().handle(Terminal.Signal.INT, signal -> cancellation.cancel());
            if (!words.isEmpty()) {
                session.run(words.equals(List.of("help")) ? List.of("--help") : words, cancellation);
            }
        } catch (Failure failure) {
            session.report(failure);
        } catch (UserInterruptException | EndOfFileException e) {
            return e instanceof UserInterruptException;
        }
        return true;
    }
}
