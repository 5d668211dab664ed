package mqsh.cli.command.entity;

import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.output.Result;
import mqsh.cli.support.Json;
import picocli.CommandLine.Command;

@Command(
        name = "rebalance",
        description = "Spread the leaders of quorum queues evenly over RabbitMQ's nodes.",
        footer = "mqsh queue rebalance")
final class RebalanceQueues implements Action.Writes {
    @Override
    public void run(Invocation invocation) {
        invocation.management().post("rebalance/queues", Json.object());
        invocation
                .out()
                .result(Result.of("The broker is rebalancing the queues of every virtual host.")
                        .with("started", true));
    }
}
