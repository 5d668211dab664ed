package mqsh.cli.driver.jms;

import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DurableSubscriptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import org.jspecify.annotations.Nullable;

/** Finds a provider's queues and subscriptions, and reports what is known of them. It is called on the lease's thread. */
public interface Destinations {
    JmsOutlet toSend(Lease lease, String queue, PublishRequest request) throws Exception;

    /** The request's queue. */
    Inlet toRead(Lease lease, ReadRequest request, @Nullable String selector) throws Exception;

    /** A durable subscription to the request's topic, which is made if need be. */
    Inlet toRead(Lease lease, ReadRequest request, Subscription subscription) throws Exception;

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

    /** Whether a listed subscription shows, in its selector, that it was made with {@code noLocal}. */
    default boolean listsNoLocal() {
        return false;
    }

    record Subscription(
            DurableSubscriptions.Id id, @Nullable String selector) {}
}
