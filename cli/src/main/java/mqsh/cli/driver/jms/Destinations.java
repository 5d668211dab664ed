package mqsh.cli.driver.jms;

import java.util.List;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DurableSubscriptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import org.jspecify.annotations.Nullable;

/** Finds a provider's queues and subscriptions, and reports what is known of them. It is called on the lease's thread. */
public interface Destinations {
    JmsOutlet toSend(Lease lease, String queue, PublishRequest request) throws Exception;

    /** The request's queue. */
    JmsReadTarget toRead(Lease lease, ReadRequest request, @Nullable String selector) throws Exception;

    /** A durable subscription to the request's topic, which is made if need be. */
    JmsReadTarget toRead(Lease lease, ReadRequest request, Subscription subscription) throws Exception;

    /** Whether it can be learned that a queue exists, and that it keeps what it is sent. */
    default boolean canExamine() {
        return true;
    }

    /** See {@link mqsh.cli.driver.Broker#canonical}. */
    default Destination canonical(Destination destination) {
        return destination;
    }

    /** A selector as the broker lists it for a subscription. */
    default String asStored(String selector) {
        return selector;
    }

    /** Whether a subscription is a queue that anyone can read as it is, without its client id and without opening it. */
    default boolean subscriptionsAreQueues() {
        return false;
    }

    /** The durable subscriptions whose whole definition the broker tells, which need not be all, nor only the topic's. Any thread may ask. */
    default List<Subscription> definedSubscriptions(ConnectionPool pool, String topic) {
        return List.of();
    }

    /** Announces that a request names this queue as its reply-to, and that an answer is about to be sent. Any thread may call it. */
    default void expectReplyTo(String queue) {}

    default Scheduling scheduling() {
        return Scheduling.PLAIN;
    }

    /**
     * A durable subscription.
     *
     * @param id its client id is empty if it has none, as a shared one may
     * @param exists it is known to, with this very definition
     */
    record Subscription(
            DurableSubscriptions.Id id,
            String topic,
            @Nullable String selector,
            boolean noLocal,
            boolean exists) {}
}
