package mqsh.cli.driver;

import java.util.Optional;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnsupportedException;

/**
 * One broker, kept open across the commands of a shell or script. It offers a capability, such as {@link Publishing} or
 * {@link Reading}, by implementing the interface or by returning one from {@link #capability}. It reopens a lost
 * connection when next used, and may be used by several commands at once, each on its own thread. Like all that it
 * hands out, it fails only with {@link Failure}.
 */
public interface Broker extends AutoCloseable {
    /** What the protocol guarantees. The safety rules are built on these. */
    enum Ability {
        /** A publisher learns that the broker has the message. */
        CONFIRM,
        /** A message stays in its queue until the reader acknowledges it. */
        ACKNOWLEDGE,
        /** Messages can be read and left where they are. */
        BROWSE
    }

    /** For messages to the user, so without a password: {@code amqp://app@mq1/shop}. */
    String name();

    boolean can(Ability ability);

    /** Connects and logs in if that has not happened yet. Returns the product and its version, or "" if unknown. */
    default String identify() {
        require(Publishing.class, "be checked without reading from it")
                .plainPublisher()
                .close();
        return "";
    }

    /** Whether this broker stores the destination's messages until they are read, as a queue does. */
    default boolean holdsMessages(Destination destination) {
        return destination.holdsMessages();
    }

    /** False if the broker cannot be asked about a destination, so that its confirmation is the only evidence. */
    default boolean examinesDestinations() {
        return true;
    }

    /** The canonical name of a queue that has several names, so that a move from a queue to itself is recognised. */
    default Destination canonical(Destination destination) {
        return destination;
    }

    default <T> Optional<T> capability(Class<T> type) {
        return type.isInstance(this) ? Optional.of(type.cast(this)) : Optional.empty();
    }

    /** The capability, or an {@link UnsupportedException}. {@code job} completes "NAME cannot ...", and may go on to say what can be done. */
    default <T> T require(Class<T> type, String job) {
        return capability(type).orElseThrow(() -> cannot(job));
    }

    default Failure cannot(String job) {
        return new UnsupportedException(name() + " cannot " + job);
    }

    @Override
    void close();
}
