package mqsh.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOError;
import java.io.IOException;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.Causes;
import mqsh.cli.error.SilentExit;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UsageException;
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
        if (!invocation.console().inputIsData()) {
            throw new UsageException("this is the shell already. To change brokers, use connect");
        }
        // The other provider runs `test` from the PATH, which beside the launcher is this project's test script.
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .provider("jni")
                .dumb(true)
                .encoding(UTF_8)
                .build()) {
            int status = new Shell(terminal, invocation).run();
            if (status != 0) {
                throw new SilentExit(status);
            }
        } catch (IOException | IOError e) {
            throw new UnexpectedException("cannot use the terminal: " + Causes.reason(e), e);
        }
    }
}
