package mqsh.cli.command.message;

import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "subscribe",
        description = "Print messages as they arrive, until Ctrl-C. From a queue, it takes them.",
        footer = {
            "mqsh subscribe orders",
            "mqsh subscribe topic://news --count 10",
            "mqsh subscribe -e events -k 'order.#' --format '{{.routing_key}} {{.json.id}}'"
        })
public final class SubscribeCommand implements Action.Writes {
    @Parameters(arity = "0..1", paramLabel = "DEST", description = "A queue, or topic://NAME.")
    private @Nullable String destination;

    @Mixin
    private Address address = new Address();

    @Mixin
    private Listening listening = new Listening();

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        Destination from = address.destination(destination);
        listening.listen(
                invocation,
                from,
                listening.printing.sink(invocation),
                limit -> listening.selection.read(invocation, from, true, ReadRequest.Span.LISTEN, limit),
                "Received");
    }
}
