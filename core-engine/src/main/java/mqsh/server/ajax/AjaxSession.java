package mqsh.server.ajax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.concurrent.Future;
import java.util.UUID;
import mqsh.broker.BrokerNode;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.Transport;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.account.User;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.SocketEnds;
import org.jspecify.annotations.Nullable;

/** One browser window as a client of the broker. It lasts across requests, and ends when none has come for a minute. */
final class AjaxSession implements Transport {
    private static final int IDLE_SECONDS = 60;

    private final BrokerLoop loop;
    private final SocketEnds firstEnds;
    private final String name;
    private final Runnable ended;
    private final Client client;
    private final AjaxListeners listeners;
    private @Nullable Future<?> expiry;
    private int sending;

    AjaxSession(HttpCall first, User user, Runnable ended) {
        this.loop = first.loop();
        this.firstEnds = first.ends();
        this.name = firstEnds.name() + " (Ajax " + UUID.randomUUID().toString().substring(0, 8) + ")";
        this.ended = ended;
        this.client = loop.broker().connect(user, BrokerNode.DEFAULT_VHOST, this);
        this.listeners = new AjaxListeners(client, loop, firstEnds.channel().eventLoop());
    }

    /** Carries out the operations in turn. A refused operation does not undo the ones before it. */
    void serve(AjaxCall call, AjaxForm form) {
        keepAlive();
        long refusedBefore = listeners.session().publisher().refusedLate();
        try {
            StringBuilder ids = new StringBuilder();
            for (AjaxForm.Operation operation : form.operations()) {
                switch (operation.type()) {
                    case SEND -> ids.append(send(operation, form.properties())).append('\n');
                    case LISTEN -> listeners.listen(operation, operation.isQueue() ? ensureQueue(operation) : null);
                    case UNLISTEN -> listeners.unlisten(operation);
                }
            }
            AjaxPoll poll = form.polls() ? new AjaxPoll(call, form) : null;
            sending++;
            listeners
                    .session()
                    .whenDurable(() ->
                            firstEnds.channel().eventLoop().execute(() -> answer(call, poll, ids, refusedBefore)));
        } finally {
            endIfUnused();
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public FieldTable details() {
        return firstEnds.details().toBuilder().put("protocol", "Ajax").build();
    }

    @Override
    public void disconnected(BrokerException why) {
        end();
    }

    /** There is nothing to resume, since sending is refused during an alarm and never blocks. */
    @Override
    public void unblocked() {}

    private void answer(AjaxCall call, @Nullable AjaxPoll poll, CharSequence ids, long refusedBefore) {
        sending--;
        if (!loop.isRunning()) {
            return;
        }
        if (listeners.session().publisher().refusedLate() > refusedBefore) {
            call.http()
                    .respond(Responses.error(HttpResponseStatus.BAD_REQUEST, "a full queue refused a delayed message"));
        } else if (poll != null) {
            listeners.await(poll);
        } else {
            call.answer("text/plain", ids.toString(), written -> {});
        }
        endIfUnused();
    }

    /** A client that only sends may never return its cookie, so its session ends with the request. */
    private void endIfUnused() {
        if (sending == 0 && listeners.isUnused()) {
            end();
        }
    }

    private String send(AjaxForm.Operation operation, MessageProperties given) {
        String id = "ID:" + UUID.randomUUID();
        Message message = new Message(
                operation.isQueue() ? "" : ExchangeDefinition.AMQ_TOPIC,
                operation.isQueue() ? ensureQueue(operation) : operation.name(),
                given.with(Property.MESSAGE_ID, FieldValue.of(id)),
                operation.message().getBytes(UTF_8));
        ClientSession session = listeners.session();
        if (session.publisher().publish(message, false) == PublishOutcome.REFUSED) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "a full queue refused the message to " + operation.destination());
        }
        return id;
    }

    /** As in ActiveMQ, using a queue creates it. */
    private String ensureQueue(AjaxForm.Operation operation) {
        if (client.vhost().queues().find(operation.name()) == null) {
            client.declarations().declareQueue(QueueDefinition.durable(operation.name(), FieldTable.EMPTY));
        }
        return operation.name();
    }

    private void keepAlive() {
        if (expiry != null) {
            expiry.cancel(false);
        }
        expiry = firstEnds.channel().eventLoop().schedule(this::end, IDLE_SECONDS, SECONDS);
    }

    private void end() {
        if (expiry != null) {
            expiry.cancel(false);
        }
        ended.run();
        listeners.close();
        client.close();
        loop.endBatchSoon();
    }
}
