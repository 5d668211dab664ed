package mqsh.cli.driver.amqp.client;

import mqsh.model.Message;

/** Hears what the broker sends on a channel unasked. It is called on the connection's reading thread. */
public interface Receiver {
    /** A delivery, the answer to a get, or with tag 0 a returned message. */
    void message(Message message, long tag, boolean redelivered);

    default void getEmpty() {}

    /** A publisher confirm, or with {@code accepted} false a nack. */
    default void confirmed(long tag, boolean andEarlier, boolean accepted) {}

    /** No more messages are at hand, so whoever waits for them should be woken now. */
    default void caughtUp() {}
}
