package mqsh.cli.command.message.read;

import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Tapping;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tap",
        description = "Watch what flows through an exchange, without changing where anything goes.",
        footer = {"mqsh tap events -k 'order.#'", "mqsh tap events --trace -o json > recording.jsonl"})
public final class TapCommand implements Action {
    @Parameters(paramLabel = "EXCHANGE", description = "The exchange to watch.")
    private String exchange;

    @Option(
            names = {"-k", "--key"},
            paramLabel = "PATTERN",
            description = "Only routing keys that match this topic pattern.")
    private String pattern = "";

    @Option(
            names = "--trace",
            description =
                    "Use RabbitMQ's firehose, which also shows unroutable messages. Tracing is restored afterwards.")
    private boolean trace;

    @Mixin
    private ListenOptions listenOptions = new ListenOptions();

    @Override
    public boolean writes() {
        return trace;
    }

    @Override
    public void run(Invocation invocation) {
        Tapping tapping =
                invocation.require(Tapping.class, "tap: it has no exchanges. Subscribe to a topic, or peek at a queue");
        Destination from = new Destination.Exchange(exchange, pattern);
        listenOptions.listen(
                invocation,
                from.toString(),
                listenOptions.printOptions().sink(invocation, listenOptions.readOptions()),
                limit -> tapping.tap(
                        listenOptions
                                .readOptions()
                                .request(invocation, from, ReadRequest.Mode.TAKE, ReadRequest.Span.LISTEN, limit),
                        trace),
                "Saw");
    }
}
