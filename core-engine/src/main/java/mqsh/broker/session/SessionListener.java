package mqsh.broker.session;

import mqsh.broker.error.BrokerException;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.routing.RoutingResult;
import org.jspecify.annotations.Nullable;

/**
 * What a session sends to its client. These calls must not call back into the broker. A listener overrides the events
 * that its session can cause.
 */
public interface SessionListener {
    /** For a session that only publishes and gets, and reads the results from those calls. */
    SessionListener NONE = new SessionListener() {
        @Override
        public boolean hasRoom() {
            return false;
        }

        @Override
        public void deliver(String consumerTag, long deliveryTag, boolean redelivered, Message message) {}
    };

    /**
     * Whether the client's socket has room for deliveries. All its sessions must answer alike. When it has room again,
     * call {@link Client#resume}.
     */
    boolean hasRoom();

    /**
     * For a protocol whose consumers grant credit. When the consumer has credit again, call
     * {@link mqsh.queue.MessageQueue#wake}.
     */
    default boolean hasCredit() {
        return true;
    }

    void deliver(String consumerTag, long deliveryTag, boolean redelivered, Message message);

    /** The consumer's queue was deleted. */
    default void cancelled(String consumerTag) {}

    /**
     * Deliveries stayed unsettled for too long and are back in their queue. This call may close the session.
     *
     * @param consumerTag null if they came from a get, or their consumer is cancelled
     * @return false if the protocol can say so only by ending the connection
     */
    default boolean timedOut(@Nullable String consumerTag, BrokerException why) {
        return false;
    }

    /** Lets the protocol change the route of a message that this session publishes, as for MQTT's No Local option. */
    default RoutingResult routeOwn(Envelope envelope, RoutingResult route) {
        return route;
    }

    /** A mandatory message reached no queue. */
    default void returned(Message message) {}

    /** Settles the publishes numbered {@code first} to {@code last}, counted from 1 since confirms were turned on. */
    default void confirmed(long first, long last, boolean accepted) {}
}
