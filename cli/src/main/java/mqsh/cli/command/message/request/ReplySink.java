package mqsh.cli.command.message.request;

import java.util.Optional;
import java.util.function.Function;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.send.ContentOptions;
import mqsh.cli.command.message.send.SendOptions;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.output.MessagePrinter;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Sink;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.stomp.Paths;

/** Prints and answers requests. A request is safe once its answer is confirmed, or if it has no reply address. */
final class ReplySink extends Sink {
    private final Invocation invocation;
    private final MessagePrinter printer;
    private final MessageProperties properties;
    private final ContentOptions.Body body;
    private final Function<Delivery, Optional<Destination>> asker;

    ReplySink(
            Invocation invocation,
            MessagePrinter printer,
            MessageProperties properties,
            ContentOptions.Body body,
            Function<Delivery, Optional<Destination>> asker) {
        this.invocation = invocation;
        this.printer = printer;
        this.properties = properties;
        this.body = body;
        this.asker = asker;
    }

    @Override
    protected void accept(Delivery request) {
        printer.print(request);
        invocation.out().flush();
        Destination to = asker.apply(request).orElse(null);
        if (to == null) {
            invocation
                    .notices()
                    .warn(
                            "a request has no reply-to, so it was printed and not answered. To answer such requests, add --to DEST");
        } else {
            answer(request, to);
        }
        safe(request);
    }

    private void answer(Delivery request, Destination to) {
        MessageProperties asked = request.message().properties();
        FieldValue id = asked.get(asked.has(Property.CORRELATION_ID) ? Property.CORRELATION_ID : Property.MESSAGE_ID);
        Message answer = new Message(
                "",
                "",
                id == null ? properties : properties.with(Property.CORRELATION_ID, id),
                body.render(done() + 1, request));
        try (PublishSink sink = new PublishSink(
                SendOptions.publishing(invocation.broker()), SendOptions.plainRequest(invocation), delivery -> to)) {
            sink.send(answer);
        } catch (NotFoundException missing) {
            String replyTo = asked.text(Property.REPLY_TO);
            boolean toAsker =
                    (replyTo != null && (to.name().equals(replyTo) || to.name().equals(Paths.REPLY_QUEUE + replyTo)))
                            || (to instanceof Destination.Path && SpringUserDestinations.isMarked(request));
            if (!toAsker) {
                throw missing;
            }
            invocation.notices().warn("a request was not answered: whoever sent it no longer waits on " + to);
        }
    }

    @Override
    protected void flush() {}

    @Override
    protected boolean isQuick() {
        return false;
    }
}
