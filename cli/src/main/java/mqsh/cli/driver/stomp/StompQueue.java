package mqsh.cli.driver.stomp;

import java.util.OptionalLong;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.model.Message;
import mqsh.stomp.Frame;

/** One queue that is about to be read: what its kind of server tells about it, and how to subscribe to it. */
interface StompQueue {
    SourceFacts facts();

    AllowedAttempts attempts();

    StompSubscription subscribe(StompClientConnection connection);

    /** Before subscribing for a {@code move} or a {@code dump}: fails if it is clear already that headers would be lost. */
    default void requireWholeMessages() {}

    /**
     * Checks a message before it is handed out, and fails if it must stay in the queue.
     *
     * @param message what the frame's headers say
     * @return the message to hand out
     */
    default Message admit(Frame frame, Message message, StompSubscription subscription) {
        return message;
    }

    UsedAttempts usedAttempts(Frame frame, Delivery delivery);

    default boolean mayRepublish(Message message, UsedAttempts usedAttempts) {
        return true;
    }

    /** An upper bound for the messages that are ready or held now. Empty if the server does not tell. */
    default OptionalLong depth() {
        return OptionalLong.empty();
    }

    /** See {@link Source#waiting}. The server has just dealt with all that the subscription has sent. */
    default OptionalLong waiting(StompSubscription subscription) {
        return OptionalLong.empty();
    }

    default OptionalLong otherConsumers(StompSubscription subscription) {
        return OptionalLong.empty();
    }

    /** Called regularly while no message arrives. */
    default void idle(StompSubscription subscription) {}

    /** Reading has ended. {@code orderly} is true if mqsh itself requeued the messages that it held. */
    default void closed(boolean orderly) {}
}
