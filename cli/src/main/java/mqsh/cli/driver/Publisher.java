package mqsh.cli.driver;

import java.util.Optional;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.model.FieldTable;
import mqsh.model.Message;

/**
 * Sends messages in batches, for one thread. The {@link Listener} is called once for each message, in publishing order,
 * on that thread, from inside these methods. When a method throws, the messages whose outcome has not been reported are
 * in doubt, and the failure is an {@link InDoubtException} unless the broker gave a reason.
 */
public interface Publisher extends AutoCloseable {
    interface Listener {
        /** The broker has the message; or, if it cannot {@link Broker.Ability#CONFIRM}, the message has been written. */
        void accepted();

        /** The broker does not have the message. */
        void refused(Failure why);
    }

    /**
     * Announces how many messages will follow, and fails now if they are sure to be refused. Calling it is optional.
     */
    default void expect(Destination to, long messages) {}

    /** May buffer, and blocks while too much is unconfirmed. The message's own exchange and key are ignored. */
    void publish(Destination to, Message message);

    /**
     * For a dry run, in place of {@link #publish}: throws the refusal that the message would get from the driver's own
     * checks, or foreseeably from the broker. It sends and creates nothing, and does not call the listener.
     */
    default void check(Destination to, Message message) {
        expect(to, 0);
    }

    /** Returns when the listener has been told the outcome of every message so far. */
    void flush();

    /** Sends what is buffered; where the driver can, without waiting for the outcome. */
    default void push() {
        flush();
    }

    /** Whether this publisher sends these protocol fields of a message. */
    default boolean carriesFields(String protocol, FieldTable fields) {
        return false;
    }

    /** False if the broker supports confirms but gave none for these messages or this destination. */
    default boolean confirmed() {
        return true;
    }

    /** After a flush: the id that the broker or its client gave to the last message, if one did. */
    default Optional<String> lastMessageId() {
        return Optional.empty();
    }

    /** Does not flush. */
    @Override
    void close();
}
