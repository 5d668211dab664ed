package mqsh.server.ajax;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.Future;
import java.util.HashMap;
import java.util.Map;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.ConsumeRequest;
import mqsh.broker.session.SessionListener;
import mqsh.broker.session.Settlement;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.server.net.BrokerLoop;
import mqsh.store.BodiesInFlight;
import org.jspecify.annotations.Nullable;

/**
 * A session's listeners, and the poll that waits for them. Messages are delivered only while a poll waits, so between
 * polls they stay in their queues. A message is acknowledged only after its response has been written.
 */
final class AjaxListeners implements SessionListener {
    private static final int MAX_LISTENERS = 1000;

    private final Client client;
    private final ClientSession session;
    private final BrokerLoop loop;
    private final EventLoop thread;
    private final BodiesInFlight inFlight;
    /** By consumer tag. */
    private final Map<String, AjaxForm.Operation> listeners = new HashMap<>();

    private @Nullable AjaxPoll waiting;
    private @Nullable Future<?> timeout;
    private boolean used;
    private boolean closed;

    AjaxListeners(Client client, BrokerLoop loop, EventLoop thread) {
        this.client = client;
        this.loop = loop;
        this.thread = thread;
        this.inFlight = loop.broker().bodiesInFlight();
        this.session = client.openSession(1, this);
    }

    ClientSession session() {
        return session;
    }

    boolean isUnused() {
        return !used;
    }

    /** {@code queue} is null for a topic. Listening again only changes the id, so nothing that waits is lost. */
    void listen(AjaxForm.Operation operation, @Nullable String queue) {
        used = true;
        if (!listeners.containsKey(tag(operation))) {
            if (listeners.size() == MAX_LISTENERS) {
                throw new InvalidValueException("a session may have at most " + MAX_LISTENERS + " listeners");
            }
            String source = queue == null ? boundQueue(operation.name()) : queue;
            session.consumers().consume(new ConsumeRequest(source, tag(operation), false, false, FieldTable.EMPTY));
        }
        listeners.put(tag(operation), operation);
    }

    void unlisten(AjaxForm.Operation operation) {
        session.consumers().cancel(tag(operation));
        if (listeners.remove(tag(operation)) != null && listeners.isEmpty()) {
            answer();
        }
    }

    /** Makes this the waiting poll. If another one was waiting, that one is answered now. */
    void await(AjaxPoll poll) {
        used = true;
        answer();
        waiting = poll;
        client.resume();
        loop.broker().runPending();
        loop.endBatchSoon();
        timeout = thread.schedule(this::answer, closed ? 0 : poll.timeoutMillis, MILLISECONDS);
    }

    void close() {
        closed = true;
        if (waiting != null) {
            waiting.forget();
        }
        answer();
    }

    @Override
    public boolean hasRoom() {
        return waiting != null && waiting.hasRoom();
    }

    @Override
    public void deliver(String consumerTag, long deliveryTag, boolean redelivered, Message message) {
        AjaxPoll poll = waiting;
        AjaxForm.Operation listener = listeners.get(consumerTag);
        if (poll == null || listener == null) {
            throw new IllegalStateException("a delivery without a poll");
        }
        if (poll.tags.isEmpty()) {
            thread.execute(() -> {
                if (poll.equals(waiting)) {
                    answer();
                }
            });
        }
        poll.add(listener, deliveryTag, message);
        if (message.body().length >= BodiesInFlight.SHARED_FROM_BYTES) {
            // The response holds the body as a string, and again as bytes.
            long bytes = 3L * message.body().length;
            poll.largeBytes += bytes;
            inFlight.addCopy(bytes);
        }
    }

    @Override
    public void cancelled(String consumerTag) {
        listeners.remove(consumerTag);
    }

    private void answer() {
        AjaxPoll poll = waiting;
        waiting = null;
        if (timeout != null) {
            timeout.cancel(false);
        }
        if (poll != null) {
            poll.answer(written -> {
                inFlight.addCopy(-poll.largeBytes);
                loop.wake();
                settle(poll, written ? Settlement.ACKNOWLEDGE : Settlement.REQUEUE);
            });
        }
    }

    private void settle(AjaxPoll poll, Settlement settlement) {
        if (!closed && !poll.tags.isEmpty()) {
            poll.tags.forEach(tag -> session.consumers().settle(tag, false, settlement));
            loop.endBatchSoon();
        }
    }

    /** ActiveMQ's wildcard for the rest of a name is {@code >}. */
    private String boundQueue(String topic) {
        String queue = client.declarations()
                .declareQueue(QueueDefinition.temporary(""))
                .name();
        client.declarations()
                .bind(Binding.toQueue(ExchangeDefinition.AMQ_TOPIC, queue, topic.replaceFirst("(^|\\.)>$", "$1#")));
        return queue;
    }

    private static String tag(AjaxForm.Operation operation) {
        return (operation.isQueue() ? "queue://" : "topic://") + operation.name();
    }
}
