package mqsh.cli.command.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Source;
import mqsh.cli.output.Notices;
import mqsh.cli.pipeline.CountedSource;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.LineSource;
import mqsh.cli.pipeline.Pacer;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.support.Failure;
import mqsh.cli.support.TextInput;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        description = "Send a message, and wait until the broker has it.",
        footer = {
            "mqsh send orders '{\"id\": 1}' --content-type application/json -H attempt:int=1",
            "mqsh send -e events -k order.created --lines < orders.jsonl",
            "mqsh send orders --count 100 --template '{\"id\": {{seq}}, \"at\": \"{{now}}\"}'"
        })
public final class SendCommand implements Action.Writes {
    @Parameters(index = "0", arity = "0..1", paramLabel = "DEST", description = "A queue, or topic://NAME.")
    private @Nullable String first;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "BODY",
            description = "Without it, the body is read from --file or standard input.")
    private @Nullable String second;

    @Mixin
    private Address address = new Address();

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Send it this many times.")
    private @Nullable Long count;

    @Option(
            names = {"-l", "--lines"},
            description = "Send each line of the input as a message.")
    private boolean lines;

    @Mixin
    private Sending sending = new Sending();

    @Mixin
    private Content content = new Content();

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.SEND);
    }

    @Override
    public void run(Invocation invocation) {
        Address.WithBody given = address.withBody(first, second);
        Pacer pacer = sending.pacer();
        Broker broker = invocation.broker();
        try (Source source = lines ? eachLine(given.body(), invocation) : copies(given.body(), invocation);
                PublishSink sink = sending.sink(invocation, delivery -> given.destination())) {
            sending.run(
                    invocation,
                    new Pump(sink, Limits.NONE, invocation.cancellation()).paced(pacer),
                    source,
                    () -> sink.accountIfAny("Sent"));
            invocation.out().result(Sending.result("Sent", sink, " to " + given.destination(), broker));
        }
    }

    private Source copies(@Nullable String argument, Invocation invocation) {
        MessageProperties properties = content.properties();
        long copies = Selection.count(count, 1);
        Content.Body body = content.body(argument, false, invocation);
        return new CountedSource(copies, sequence -> new Message("", "", properties, body.render(sequence, null)));
    }

    private Source eachLine(@Nullable String argument, Invocation invocation) {
        if (argument != null || count != null) {
            throw Failure.usage(
                    "--lines sends each line of --file or standard input once, so it takes no BODY and no --count");
        }
        MessageProperties properties = content.properties();
        AtomicBoolean warnedOfLineEnds = new AtomicBoolean();
        return new LineSource(content.input(null, invocation), (line, number) -> {
            checkEncoding(line, number, warnedOfLineEnds, invocation.notices());
            byte[] body = content.isTemplate() ? content.interpret(line, false).render(number, null) : line;
            return Delivery.of(new Message("", "", properties, body), number);
        });
    }

    /** Bodies are never altered, so what an editor has added is pointed out and sent. */
    private static void checkEncoding(byte[] line, long number, AtomicBoolean warnedOfLineEnds, Notices notices) {
        if (number == 1 && TextInput.startsAsUtf16(line)) {
            throw Failure.usage(
                    "the input is UTF-16, and its bytes cannot be split into lines. Convert it: iconv -f UTF-16 -t UTF-8");
        }
        if (number == 1 && new String(line, 0, Math.min(3, line.length), UTF_8).equals("\uFEFF")) {
            notices.warn("the input begins with a byte order mark, which is sent as part of the first body");
        }
        if (line.length > 0 && line[line.length - 1] == '\r' && !warnedOfLineEnds.getAndSet(true)) {
            notices.warn("line " + number
                    + " ends in CRLF, and the CR is sent as part of the body. To drop it, pipe through: tr -d '\\r'");
        }
    }
}
