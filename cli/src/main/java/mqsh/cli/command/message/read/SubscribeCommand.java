package mqsh.cli.command.message.read;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.ExchangeOptions;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.pipeline.MergedSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "subscribe",
        description = "Print messages as they arrive, until Ctrl-C. Messages from a queue are removed.",
        footer = {
            "mqsh subscribe orders",
            "mqsh subscribe topic://news topic://alerts --count 10",
            "mqsh subscribe -e events -k 'order.#' --format '{{.routing_key}} {{.json.id}}'"
        })
public final class SubscribeCommand implements Action.Writes {
    @Parameters(arity = "0..*", paramLabel = "DEST", description = "Queues, or topic://NAME.")
    private @Nullable List<String> destinations;

    @Mixin
    private ExchangeOptions address = new ExchangeOptions();

    @Mixin
    private ListenOptions listenOptions = new ListenOptions();

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.READ, DriverOption.Scope.SUBSCRIBE);
    }

    @Override
    public void run(Invocation invocation) {
        List<Destination> all = destinations == null
                ? List.of(address.destination(null))
                : destinations.stream().map(address::destination).distinct().toList();
        listenOptions.listen(
                invocation,
                all.stream().map(Destination::toString).collect(Collectors.joining(" and ")),
                listenOptions.printOptions().sink(invocation, listenOptions.readOptions()),
                limit -> open(invocation, all, limit),
                "Received");
    }

    private Source open(Invocation invocation, List<Destination> all, long limit) {
        if (all.size() > 1 && invocation.driverOptions().has(DriverOption.DURABLE)) {
            throw new UsageException("a durable subscription has one topic. Name one, or leave out --durable");
        }
        if (all.size() > 1
                && limit != ReadRequest.UNLIMITED
                && !listenOptions.readOptions().force()
                && all.stream().anyMatch(invocation.broker()::holdsMessages)) {
            throw new RefusedException(
                    "with several destinations, --count would fetch more from a queue than it takes, and requeue the rest as redelivered. Use --idle or --timeout, or add --force");
        }
        return MergedSource.of(all.stream()
                .<Supplier<Source>>map(from ->
                        () -> listenOptions.readOptions().read(invocation, from, true, ReadRequest.Span.LISTEN, limit))
                .toList());
    }
}
