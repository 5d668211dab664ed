package mqsh.cli.command.message.request;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.ExchangeOptions;
import mqsh.cli.command.message.read.PrintOptions;
import mqsh.cli.command.message.read.ReadOptions;
import mqsh.cli.command.message.send.ContentOptions;
import mqsh.cli.command.message.send.SendOptions;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.cli.error.TimedOutException;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.pipeline.Sources;
import mqsh.cli.support.Durations;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "request",
        description = "Send a message, and print the answer to it.",
        footer = {
            "mqsh request prices '{\"sku\": \"A-1\"}'",
            "mqsh request -e rpc -k price.get --file query.json --timeout 30s"
        })
public final class RequestCommand implements Action.Writes {
    @Parameters(index = "0", arity = "0..1", paramLabel = "DEST", description = "The queue that the service reads.")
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
            description = "How many answers to wait for (default: 1).")
    private @Nullable Long count;

    @Option(
            names = {"-t", "--timeout"},
            paramLabel = "TIME",
            description = "How long to wait for them (default: 5s).")
    private Duration timeout = Duration.ofSeconds(5);

    @Mixin
    private ReadOptions readOptions = new ReadOptions();

    @Mixin
    private PrintOptions printOptions = new PrintOptions();

    @Option(
            names = "--answer-type",
            paramLabel = "NAME",
            description = "With --schema: the answer's type, if it is not the request's.")
    private @Nullable String answerType;

    @Mixin
    private ContentOptions content = new ContentOptions();

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.SEND, DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        ExchangeOptions.WithBody given = address.withBody(first, second);
        long wanted = ReadOptions.count(count, 1);
        BodyCodec requests = readOptions.bodyOptions().codec(invocation, null);
        readOptions.bodies(invocation, answerType);
        MessageProperties properties = requests.declare(content.properties());
        String replyTo = properties.text(Property.REPLY_TO);
        String id = requireNonNullElse(
                properties.text(Property.CORRELATION_ID), UUID.randomUUID().toString());
        Predicate<Delivery> where =
                Objects.<Predicate<Delivery>>requireNonNullElse(readOptions.filter(invocation), delivery -> true);
        Sink sink = printOptions.sink(invocation, readOptions);
        byte[] body =
                content.body(given.body(), null, invocation).encodedBy(requests).render(1, null);
        Requesting.Replies replies = requesting(invocation)
                .listenForReplies(
                        readOptions.request(
                                invocation, given.destination(), ReadRequest.Mode.TAKE, ReadRequest.Span.PULL, wanted),
                        replyTo == null ? null : Destination.parse(replyTo));
        // A service answers with the request's correlation id, or with its message id.
        Set<String> ids = new LinkedHashSet<>(List.of(id));
        Optional.ofNullable(properties.text(Property.MESSAGE_ID)).ifPresent(ids::add);
        try {
            MessageProperties addressed = properties
                    .with(Property.CORRELATION_ID, FieldValue.of(id))
                    .with(Property.REPLY_TO, replies.address() == null ? null : FieldValue.of(replies.address()));
            send(invocation, given.destination(), new Message("", "", addressed, body))
                    .ifPresent(ids::add);
        } catch (Failure failure) {
            replies.source().close();
            throw failure;
        }
        // A shared reply queue may hold answers for other clients, which must be skipped.
        Source answers = Sources.withAttemptBudget(
                replies.onceSent().apply(ids),
                readOptions.request(
                        invocation,
                        replyTo == null ? given.destination() : Destination.parse(replyTo),
                        ReadRequest.Mode.TAKE_MATCHING,
                        ReadRequest.Span.PULL,
                        wanted),
                invocation.broker());
        Pump pump = new Pump(sink, Limits.waitingFor(wanted, timeout), invocation.cancellation())
                .filtered(where.and(answer -> !replies.correlated() || answers(answer, ids, replyTo == null)));
        if (pump.runToEnd(answers, "Received") == Pump.Ending.TIMED_OUT) {
            throw new TimedOutException(
                    (sink.done() == 0 ? "no answer" : "only " + sink.done() + " of " + wanted + " answers") + " from "
                            + given.destination() + " within " + Durations.format(timeout)
                            + ". The request was sent, and may yet be handled. Check that the service is running, or raise --timeout");
        }
    }

    static Requesting requesting(Invocation invocation) {
        return invocation.require(Requesting.class, "route answers back. Use send and subscribe");
    }

    /** An answer without a correlation id counts only in a private queue, where it cannot be for anyone else. */
    private static boolean answers(Delivery answer, Set<String> ids, boolean privateQueue) {
        String carried = answer.message().properties().text(Property.CORRELATION_ID);
        return carried == null ? privateQueue : ids.contains(carried);
    }

    /** Returns the id that the request was given, if any. */
    private static Optional<String> send(Invocation invocation, Destination to, Message request) {
        try (PublishSink sink = new PublishSink(
                SendOptions.publishing(invocation.broker()), SendOptions.plainRequest(invocation), delivery -> to)) {
            sink.send(request);
            return sink.lastMessageId();
        }
    }
}
