package mqsh.cli.driver.amqp.client;

import mqsh.model.Message;

/** Receives deliveries, returns and confirms on a channel. It is called on the connection's reading thread. */
public interface Receiver {
    /** A delivery, the answer to a get, or with tag 0 a returned message. */
    void message(Message message, long tag, boolean redelivered);

    default void getEmpty() {}

    /** A publisher confirm, or with {@code accepted} false a nack. */
    default void confirmed(long tag, boolean andEarlier, boolean accepted) {}

    /** Called when all buffered frames have been handled, so that a waiting thread is woken once for many messages. */
    default void caughtUp() {}
}
