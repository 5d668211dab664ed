package mqsh.server.stomp;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.ConsumeRequest;
import mqsh.broker.session.SessionListener;
import mqsh.broker.session.Settlement;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.entity.Binding;
import mqsh.model.entity.QueueDefinition;
import mqsh.queue.MessageQueue;
import mqsh.stomp.Frame;
import mqsh.stomp.MessageHeaders;
import mqsh.stomp.Paths;

/** The subscriptions of one connection. */
final class Subscriptions {
    private static final int MAX_SUBSCRIPTIONS = 10_000;

    private final Client client;
    private final StompWriter out;
    private final SpringPaths spring;
    private final Function<SessionListener, ClientSession> sessions;
    private final Consumer<String> fail;
    private final Map<String, Subscriber> byId = new HashMap<>();
    /** By the prefix of their message ids. It includes ended subscriptions that still have unacknowledged messages. */
    private final Map<String, Subscriber> byPrefix = new HashMap<>();

    private long subscribed;

    Subscriptions(
            Client client,
            StompWriter out,
            SpringPaths spring,
            Function<SessionListener, ClientSession> sessions,
            Consumer<String> fail) {
        this.client = client;
        this.out = out;
        this.spring = spring;
        this.sessions = sessions;
        this.fail = fail;
    }

    /** Returns how many messages were waiting. */
    long subscribe(Frame frame) {
        String path = frame.required(Frame.DESTINATION);
        String id = frame.header("id", path);
        if (byId.containsKey(id)) {
            throw new InvalidValueException("there is a subscription with the id '" + id + "' already");
        }
        if (frame.header("selector") != null) {
            throw new InvalidValueException("this broker has no selectors, and would deliver every message");
        }
        Subscriber.Ack ack = Subscriber.Ack.parse(frame.header("ack", "auto"));
        long prefetch = frame.number("prefetch-count", 0);
        if (prefetch < 0 || prefetch > 65_535) {
            throw new InvalidValueException("the prefetch-count must be from 0 to 65535, not " + prefetch);
        }
        FieldTable arguments = ConsumerHeaders.arguments(frame);
        boolean wantsAmqpProperties = frame.flag(MessageHeaders.AMQP_PROPERTIES, false);
        StompAddress from = spring.address(path);
        MessageQueue queue = queueBehind(from, path, id, frame);
        consume(
                new Subscriber.Terms(id, path, from, queue.name(), ack, wantsAmqpProperties),
                (int) prefetch,
                new ConsumeRequest(queue.name(), "", ack == Subscriber.Ack.AUTO, false, arguments));
        return queue.counts().ready();
    }

    /**
     * Ends a subscription, whose delivered messages can still be acknowledged. With {@code durable:true}, its queue is
     * deleted.
     */
    void unsubscribe(Frame frame) {
        String id = frame.header("id") != null ? frame.required("id") : frame.required(Frame.DESTINATION);
        Subscriber subscriber = byId.remove(id);
        if (subscriber == null) {
            throw new InvalidValueException("there is no subscription '" + id + "'");
        }
        subscriber.cancel();
        if (QueueHeaders.isDurable(frame)
                && !subscriber.terms.address().exchange().isEmpty()) {
            client.declarations().deleteQueue(subscriber.terms.queue(), false, false);
        }
        closeIfDone(subscriber);
    }

    /** Finds the message that an ACK or a NACK names, and returns the action that settles it. */
    Runnable settlement(Frame frame, Settlement settlement) {
        String id = frame.header("id") != null ? frame.required("id") : frame.required("message-id");
        int tagAt = id.lastIndexOf('-') + 1;
        Subscriber subscriber = byPrefix.get(id.substring(0, tagAt));
        long tag = subscriber == null ? 0 : parseTag(id, tagAt);
        if (subscriber == null || tag <= 0 || subscriber.terms.ack() == Subscriber.Ack.AUTO) {
            throw new InvalidValueException("no message '" + id + "' awaits an acknowledgement");
        }
        return () -> {
            subscriber.settle(tag, settlement);
            closeIfDone(subscriber);
        };
    }

    /** The name of the queue behind {@code /temp-queue/NAME}, which is made and subscribed to when first mentioned. */
    String temporaryQueue(String path) {
        Subscriber known = byId.get(path);
        if (known != null) {
            return known.terms.queue();
        }
        String queue = client.declarations()
                .declareQueue(QueueDefinition.temporary(""))
                .name();
        consume(
                new Subscriber.Terms(
                        path,
                        path,
                        new StompAddress(StompAddress.Kind.REPLY_QUEUE, "", queue),
                        queue,
                        Subscriber.Ack.AUTO,
                        false),
                0,
                new ConsumeRequest(queue, "", true, false, FieldTable.EMPTY));
        return queue;
    }

    boolean listensTo(String path) {
        return byId.values().stream()
                .anyMatch(subscriber -> subscriber.terms.path().equals(path));
    }

    private MessageQueue queueBehind(StompAddress from, String path, String id, Frame frame) {
        if (from.kind() == StompAddress.Kind.REPLY_QUEUE) {
            throw new InvalidValueException("cannot subscribe to " + path + ". Send with reply-to:" + Paths.TEMP_QUEUE
                    + "NAME, and the answers arrive by themselves");
        }
        if (from.exchange().isEmpty()) {
            boolean declares = from.kind() == StompAddress.Kind.QUEUE
                    && (client.vhost().queues().find(from.key()) == null || QueueHeaders.describesQueue(frame));
            return declares
                    ? client.declarations().declareQueue(QueueHeaders.shared(from.key(), frame))
                    : client.declarations().inspectQueue(from.key());
        }
        client.declarations().inspectExchange(from.exchange());
        MessageQueue queue = client.declarations().declareQueue(QueueHeaders.ofSubscription(path, id, frame));
        for (String key : from.kind() == StompAddress.Kind.USER ? spring.keysOf(path) : List.of(from.key())) {
            client.declarations().bind(Binding.toQueue(from.exchange(), queue.name(), key));
        }
        return queue;
    }

    private void consume(Subscriber.Terms terms, int prefetch, ConsumeRequest request) {
        if (byPrefix.size() == MAX_SUBSCRIPTIONS) {
            throw new InvalidValueException("a connection may have at most " + MAX_SUBSCRIPTIONS + " subscriptions");
        }
        Subscriber subscriber = new Subscriber(terms, spring.sessionId() + "-" + ++subscribed + "-", out, fail);
        subscriber.start(sessions.apply(subscriber), prefetch, request);
        byId.put(terms.id(), subscriber);
        byPrefix.put(subscriber.idPrefix, subscriber);
    }

    private void closeIfDone(Subscriber subscriber) {
        if (subscriber.closeIfDone()) {
            byPrefix.remove(subscriber.idPrefix);
        }
    }

    private static long parseTag(String id, int from) {
        try {
            return Long.parseLong(id, from, id.length(), 10);
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
