package mqsh.cli.command.message;

import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.Session;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.pipeline.DumpSource;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pacer;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.support.Failure;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Send the messages of a dump again, with every byte, property and header type.",
        footer = {
            "mqsh replay orders.jsonl",
            "mqsh replay orders.jsonl orders-copy --create --rate 100",
            "mqsh replay recording.jsonl --original-route --original-timing"
        })
public final class ReplayCommand implements Action.Writes {
    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "What dump or -o json wrote, packed with gzip or not; - for standard input.")
    private String file;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "DEST",
            description = "Without it, each message goes to the queue it came from.")
    private @Nullable String destination;

    @Mixin
    private Address address = new Address();

    @Option(names = "--original-route", description = "Send each to its original exchange with its original key.")
    private boolean originalRoute;

    @Option(names = "--original-timing", description = "Keep the gaps that there were between the messages.")
    private boolean originalTiming;

    @Option(names = "--from-line", paramLabel = "N", description = "Resume at this line.")
    private long fromLine = 1;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "At most this many.")
    private @Nullable Long count;

    @Mixin
    private Selection selection = new Selection();

    @Mixin
    private Resending resending = new Resending();

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.SEND);
    }

    @Override
    public void run(Invocation invocation) {
        Destination given = address.optional(destination).orElse(null);
        Pacer rate = resending.sending.pacer();
        if (given != null && originalRoute) {
            throw Failure.usage("a destination and --original-route both say where to send. Give one of them");
        }
        if (rate != null && originalTiming) {
            throw Failure.usage("--rate and --original-timing both say how fast to send. Give one of them");
        }
        Limits limits = Limits.count(Selection.count(count, ReadRequest.UNLIMITED));
        Predicate<Delivery> filter = selection.filter(invocation);
        Broker broker = invocation.broker();
        try (PublishSink sink = resending.sink(
                invocation,
                broker,
                selection.force(),
                delivery -> destinationOf(delivery, given),
                UnaryOperator.identity())) {
            if (given != null) {
                sink.expect(given, 0);
            }
            Pump pump = new Pump(sink, limits, invocation.cancellation())
                    .filtered(filter)
                    .paced(originalTiming ? Pacer.originalTiming() : rate);
            DumpSource dump = new DumpSource(file, fromLine, invocation.console(), invocation.environment());
            try {
                resending.sending.run(invocation, pump, dump, () -> sink.account("Sent"));
            } catch (RuntimeException thrown) {
                String saved = dump.saveUndelivered();
                // Given with the saved file, the line number would pass over that many undelivered messages.
                String resume = saved.isEmpty()
                        ? "To resume:"
                        : "Replay all of that file. To resume the original input instead:";
                Failure failure = Session.asFailure(thrown)
                        .and(saved)
                        .and(resume + " --from-line " + Math.max(fromLine, sink.tagSentInOrder() + 1));
                throw sink.refusedTag() == 0 ? failure : failure.at(dump.name() + ", line " + sink.refusedTag());
            }
            String saved = dump.saveUndelivered();
            if (!saved.isEmpty()) {
                invocation.notices().warn(saved);
            }
            invocation.out().result(Sending.result("Sent", sink, given == null ? "" : " to " + given, broker));
        }
    }

    private Destination destinationOf(Delivery delivery, @Nullable Destination given) {
        Message message = delivery.message();
        if (given != null) {
            return address.forResending(given, message);
        }
        if (originalRoute) {
            return new Destination.Exchange(message.exchange(), message.routingKey());
        }
        String queue = delivery.queue();
        if (queue == null) {
            throw Failure.usage("the message came from no queue. Name a destination, or add --original-route");
        }
        return new Destination.Queue(queue);
    }
}
