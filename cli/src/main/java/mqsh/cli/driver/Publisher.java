package mqsh.cli.driver;

import java.util.Optional;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.model.Message;

/**
 * Sends messages for one thread, in batches. Each message gets one call to the {@link Listener}, in the order of
 * publishing, on that thread, from inside these methods. When a method throws, the messages that have had no call
 * are in doubt, and the failure is an {@link InDoubtException} unless the broker gave a reason.
 */
public interface Publisher extends AutoCloseable {
    interface Listener {
        /** The broker has the message; or, if it cannot {@link Broker.Ability#CONFIRM}, the message has been written. */
        void accepted();

        /** The broker does not have it. */
        void refused(Failure why);
    }

    /** Before a known number of messages: fails now if they are bound to be refused. It may be skipped. */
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

    /** Returns when every message so far has had its call. */
    void flush();

    /** Sends what is buffered; where the driver can, without waiting for the outcome. */
    default void push() {
        flush();
    }

    /** Whether it sends the fields that a message has under this protocol's name. */
    default boolean carriesFieldsOf(String protocol) {
        return false;
    }

    /** False where a broker that can confirm did not do so for these messages or their destination. */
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
