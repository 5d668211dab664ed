package mqsh.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.Session;
import mqsh.cli.pipeline.Input;
import mqsh.cli.support.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Run the commands in a file, in one process. It stops at the first failure.",
        footer = "mqsh run scripts/examples/tour.mqsh")
public final class RunCommand implements Action.Reads {
    @Parameters(paramLabel = "FILE", description = "One command a line; - for standard input.")
    private String file;

    @Override
    public void run(Invocation invocation) {
        Session session = invocation
                .session()
                .withConsole(file.equals("-") ? invocation.console().withoutDataInput() : invocation.console());
        List<String> lines;
        try (Input input = Input.open(file, true, invocation.console(), invocation.environment())) {
            lines = new String(input.readAll(invocation.cancellation()), UTF_8)
                    .lines()
                    .toList();
        }
        for (int i = 0; i < lines.size(); i++) {
            try {
                invocation.cancellation().throwIfCancelled();
                List<String> words = ShellWords.split(lines.get(i));
                if (!words.isEmpty()) {
                    session.run(words, invocation.cancellation());
                }
            } catch (Failure failure) {
                throw failure.at(file + ":" + (i + 1));
            }
        }
    }
}
