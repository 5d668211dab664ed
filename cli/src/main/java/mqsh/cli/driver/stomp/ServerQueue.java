package mqsh.cli.driver.stomp;

import java.util.OptionalLong;
import mqsh.cli.driver.Attempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.model.Message;
import mqsh.stomp.Frame;

/** One queue, as its kind of server lets a reader know it and subscribe to it. */
interface ServerQueue {
    SourceFacts facts();

    Attempts attempts();

    Subscription subscribe(StompLink link);

    /** Before subscribing for a {@code move} or a {@code dump}: fails if it is clear already that headers would be lost. */
    default void requireWholeMessages() {}

    /**
     * Checks a message before it is handed out, and fails if it must stay in the queue.
     *
     * @param message what the frame's headers say
     * @return the message to hand out
     */
    default Message admit(Frame frame, Message message, Subscription subscription) {
        return message;
    }

    UsedAttempts wear(Frame frame, Delivery delivery);

    default boolean mayRenew(Message message, UsedAttempts wear) {
        return true;
    }

    /** At least as many as wait or are held at this moment, where the server tells. */
    default OptionalLong depth() {
        return OptionalLong.empty();
    }

    /** See {@link Source#waiting}. The server has just dealt with all that the subscription has sent. */
    default OptionalLong waiting(Subscription subscription) {
        return OptionalLong.empty();
    }

    default OptionalLong otherConsumers(Subscription subscription) {
        return OptionalLong.empty();
    }

    /** Called now and then while no message comes. */
    default void idle(Subscription subscription) {}

    /** The reading has ended; in an {@code orderly} way if mqsh itself gave back what it held. */
    default void closed(boolean orderly) {}
}
