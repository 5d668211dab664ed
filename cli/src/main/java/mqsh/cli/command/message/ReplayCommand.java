package mqsh.cli.command.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.format.MessageJson;
import mqsh.cli.pipeline.Input;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.LineSource;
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
    @Parameters(index = "0", paramLabel = "FILE", description = "What dump or -o json wrote; - for standard input.")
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
        try (Input input = Input.open(file, true, invocation.console(), invocation.environment());
                PublishSink sink = resending.sink(
                        invocation,
                        broker,
                        selection.force(),
                        delivery -> destinationOf(delivery, given),
                        UnaryOperator.identity())) {
            Pump pump = new Pump(sink, limits, invocation.cancellation())
                    .filtered(filter)
                    .paced(originalTiming ? Pacer.originalTiming() : rate);
            try {
                resending.sending.run(
                        invocation,
                        pump,
                        new LineSource(input, this::parse),
                        () -> sink.account("Sent") + ". To resume: --from-line "
                                + Math.max(fromLine, sink.tagSentInOrder() + 1));
            } catch (Failure failure) {
                throw sink.refusedTag() == 0 ? failure : failure.at(input.name() + ", line " + sink.refusedTag());
            }
            invocation.out().result(Sending.result("Sent", sink, given == null ? "" : " to " + given, broker));
        }
    }

    private @Nullable Delivery parse(byte[] line, long number) {
        boolean blank = (line.length == 0 || line[0] != '{') && new String(line, ISO_8859_1).isBlank();
        return number < fromLine || blank ? null : MessageJson.read(line, number);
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
