package mqsh.cli.command.check;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.CheckFailedException;
import mqsh.cli.output.Output;
import picocli.CommandLine.Command;

@Command(
        name = "doctor",
        description = "Find out why mqsh cannot use a broker, and say what to fix. It checks the host, port, TLS,"
                + " login, permissions, management API and health, and changes nothing.",
        footer = {
            "mqsh doctor",
            "mqsh doctor -u amqps://app@mq1/shop --ca-file ca.pem",
            "mqsh doctor --context prod -o json"
        })
public final class DoctorCommand implements Action.Reads {
    @Override
    public void run(Invocation invocation) {
        Output out = invocation.out();
        List<Check> checks = new ArrayList<>();
        new DoctorChecks(invocation.target(), invocation.broker(), check -> {
                    checks.add(check);
                    if (!out.isJson()) {
                        check.print(out);
                    }
                    invocation.cancellation().throwIfCancelled();
                })
                .run();
        if (out.isJson()) {
            out.json(checks.stream().map(Check::toJson).toList());
        }
        for (Check check : checks) {
            if (check.verdict() == Check.Verdict.FAILED) {
                throw new CheckFailedException(check.summary());
            }
        }
    }
}
