package mqsh.cli.driver.jms;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** What one JMS provider does in its own way. The defaults use the JMS API alone. Any thread may call. */
public interface Vendor {
    /** The URL, for its login and for messages to the user. */
    BrokerUrl url();

    default String name() {
        return url().toString();
    }

    /** Without {@code prefetching}, its consumers ask for one message at a time. */
    ConnectionFactory factory(boolean prefetching) throws Exception;

    /** The context class loader for connecting. */
    default ClassLoader loader() {
        return Vendor.class.getClassLoader();
    }

    default Dialect dialect() {
        return new Dialect() {};
    }

    /** Whether a missing queue is reported and not created. */
    default boolean checksExistence() {
        return true;
    }

    /** Further capabilities, such as {@link QueueAdmin}. */
    default List<Object> capabilities(ConnectionPool pool) {
        return List.of();
    }

    /** Where messages are sent, and a check that fails for one that the broker would drop without a word. */
    record Outlet(jakarta.jms.Destination destination, Consumer<jakarta.jms.Message> admit) {
        public static Outlet of(jakarta.jms.Destination destination) {
            return new Outlet(destination, message -> {});
        }
    }

    default Outlet queueToSend(Lease lease, String queue, PublishRequest request) throws Exception {
        return Outlet.of(dialect().queue(lease.session(), queue));
    }

    default Queue queueToRead(Lease lease, ReadRequest request) throws Exception {
        return dialect().queue(lease.session(), request.from().name());
    }

    default Backlog backlog(Lease lease, Queue queue, ReadRequest request, @Nullable String selector) throws Exception {
        return new BrowsedBacklog(lease, queue, selector);
    }

    /** A selector as the broker lists it for a subscription. */
    default String asStored(String selector) {
        return selector;
    }

    /** Whether a listed subscription shows, in its selector, that it was made with {@code noLocal}. */
    default boolean listsNoLocal() {
        return false;
    }

    /** The session mode in which each message is acknowledged by itself, if there is one. */
    default OptionalInt individualAcknowledgement() {
        return OptionalInt.empty();
    }

    /** Ends a consumer. When it returns, the broker has the acknowledgements, and has taken the other messages back. */
    default void release(Lease lease, MessageConsumer consumer) throws JMSException {
        consumer.close();
    }

    /** For an error that the vendor can explain better than its JMS type does. Asked about each cause in turn. */
    default Optional<Failure> explain(Throwable cause) {
        return Optional.empty();
    }

    /** Whether this cause of a failed commit, though of no telling JMS type, means that nothing was stored. */
    default boolean isRollback(Throwable cause) {
        return false;
    }

    /** After a failure to connect: its true cause, if a {@link Redial} finds one. */
    default Optional<Exception> redial() {
        return Optional.empty();
    }

    default Failure missingQueue(String queue, Collection<String> known) {
        return Failure.notFound("no queue '" + queue + "' on " + name())
                .and(Suggestions.didYouMean(queue, known))
                .and("To create it: mqsh queue create " + Words.shellWord(queue));
    }
}
