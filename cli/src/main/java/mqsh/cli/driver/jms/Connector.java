package mqsh.cli.driver.jms;

import jakarta.jms.ConnectionFactory;
import java.util.Collection;
import java.util.Optional;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NoSuchQueueException;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;

/** How a provider's client connects, and what its errors mean. */
public interface Connector {
    /** The URL, for its login and for messages to the user. */
    BrokerUrl url();

    default String name() {
        return url().toString();
    }

    ConnectionFactory factory() throws Exception;

    /** The context class loader of the threads that call the client. */
    default ClassLoader loader() {
        return Connector.class.getClassLoader();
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
        return new NoSuchQueueException(name(), queue)
                .and(Suggestions.didYouMean(queue, known))
                .and("To create it: mqsh queue create " + Words.shellWord(queue));
    }
}
