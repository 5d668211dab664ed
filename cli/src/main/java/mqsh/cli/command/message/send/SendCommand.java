package mqsh.cli.command.message.send;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.ExchangeOptions;
import mqsh.cli.command.message.body.BodyOptions;
import mqsh.cli.command.message.read.ReadOptions;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Source;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.output.Result;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.Pacer;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.input.CountedSource;
import mqsh.cli.pipeline.input.SourceChain;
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
            description = "The message's text (default: --file, or standard input).")
    private @Nullable String second;

    @Mixin
    private ExchangeOptions address = new ExchangeOptions();

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Send the message, or each file, this many times.")
    private @Nullable Long count;

    @Mixin
    private SplitOptions splitOptions = new SplitOptions();

    @Mixin
    private SendOptions sendOptions = new SendOptions();

    @Mixin
    private ContentOptions content = new ContentOptions();

    @Mixin
    private BodyOptions bodyOptions = new BodyOptions();

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.SEND);
    }

    @Override
    public boolean readsInput() {
        return address.withBody(first, second).body() == null && !content.hasFile();
    }

    @Override
    public void run(Invocation invocation) {
        ExchangeOptions.WithBody given = address.withBody(first, second);
        Pacer pacer = sendOptions.pacer();
        Broker broker = invocation.broker();
        try (Source source = messages(given.body(), invocation);
                PublishSink sink = sendOptions.sink(invocation, delivery -> given.destination())) {
            sendOptions.run(
                    invocation,
                    new Pump(sink, Limits.NONE, invocation.cancellation()).paced(pacer),
                    source,
                    () -> sink.accountIfAny("Sent"));
            Result result = SendOptions.result("Sent", sink, " to " + given.destination(), broker);
            sink.lastMessageId().ifPresent(id -> result.with("message_id", id));
            invocation.out().result(result);
        }
    }

    private Source messages(@Nullable String argument, Invocation invocation) {
        if (splitOptions.splits() && (argument != null || count != null)) {
            throw new UsageException(
                    "--lines and --delimiter send each part of --file or standard input once, so they take no BODY and no --count");
        }
        BodyCodec codec = bodyOptions.codec(invocation, null);
        MessageProperties properties = codec.declare(content.properties());
        long copies = ReadOptions.count(count, 1);
        AtomicLong sequence = new AtomicLong();
        Function<ContentOptions.Body, Message> message =
                body -> new Message("", "", properties, body.encodedBy(codec).render(sequence.incrementAndGet(), null));
        Function<ContentOptions.Body, Source> copiesOf = body -> new CountedSource(copies, copy -> message.apply(body));
        if (argument != null) {
            return copiesOf.apply(content.body(argument, null, invocation));
        }
        List<Supplier<Source>> sources = new ArrayList<>();
        for (String file : content.readableFiles(invocation)) {
            sources.add(() -> splitOptions.splits()
                    ? splitOptions.source(
                            content.open(file, splitOptions.readsText(), invocation),
                            (part, number) -> Delivery.of(message.apply(content.interpret(part, null)), number))
                    : copiesOf.apply(content.bodyIn(file, null, invocation)));
        }
        return SourceChain.of(sources);
    }
}
