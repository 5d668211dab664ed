package mqsh.cli.shell;

import java.nio.file.Path;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.Session;
import mqsh.cli.error.UsageException;
import mqsh.cli.pipeline.input.Input;
import mqsh.cli.support.Environment;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description =
                "Run the commands in a file, in one process. It stops at the first failure, with that line's status.",
        footer = {
            "mqsh run scripts/examples/tour.mqsh",
            "mqsh run smoke.mqsh --keep-going --junit reports/smoke.xml",
            "echo 'queue list' | mqsh run -"
        })
public final class RunCommand implements Action.Reads {
    private static final String DEPTH = "MQSH_RUN_DEPTH";
    private static final int MAX_DEPTH = 16;

    @Parameters(paramLabel = "FILE", description = "The lines of the shell; - for standard input.")
    private String file;

    @Option(names = "--keep-going", description = "Go on after a failure, and end with the first failure's status.")
    private boolean keepGoing;

    @Option(
            names = "--junit",
            paramLabel = "FILE",
            description = "Write a JUnit XML report, with a test for each command.")
    private @Nullable Path report;

    @Override
    public void run(Invocation invocation) {
        Environment environment = invocation.environment();
        Session session = invocation
                .session()
                .withEnvironment(oneDeeper(environment))
                .withConsole(file.equals("-") ? invocation.console().withoutDataInput() : invocation.console());
        String name = file.equals("-") ? "stdin" : file;
        String text = read(invocation);
        try (JUnitReport junit = report == null ? null : new JUnitReport(environment.resolve(report), name)) {
            new Script(name, text, keepGoing, junit).run(session, invocation.cancellation());
        }
    }

    private String read(Invocation invocation) {
        try (Input input = Input.open(file, true, invocation.console(), invocation.environment())) {
            String text = Utf8.decodeOrNull(input.readAll(invocation.cancellation()));
            if (text == null || text.indexOf('\0') >= 0) {
                throw new UsageException(input.name() + " is not UTF-8 text. Save it as UTF-8");
            }
            return text.replace("\r\n", "\n").replace('\r', '\n');
        }
    }

    private static Environment oneDeeper(Environment environment) {
        String depth = environment.variables().getOrDefault(DEPTH, "") + "+";
        if (depth.length() > MAX_DEPTH) {
            throw new UsageException("scripts are nested more than " + MAX_DEPTH + " deep. Does one run itself?");
        }
        return environment.with(DEPTH, depth);
    }
}
