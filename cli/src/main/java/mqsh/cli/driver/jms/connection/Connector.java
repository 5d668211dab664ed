package mqsh.cli.driver.jms.connection;

import jakarta.jms.ConnectionFactory;
import java.util.Collection;
import java.util.Optional;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Failure;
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

    /** Explains an error better than its JMS type does, if the vendor can. It is called for each cause in turn. */
    default Optional<Failure> explain(Throwable cause) {
        return Optional.empty();
    }

    /** Whether this vendor-specific cause of a failed commit means that nothing was stored. */
    default boolean isRollback(Throwable cause) {
        return false;
    }

    /** Returns the real cause of a failure to connect, if a {@link ConnectProbe} finds one. */
    default Optional<Exception> probe() {
        return Optional.empty();
    }

    default Failure missingQueue(String queue, Collection<String> known) {
        return Suggestions.missing("queue", queue, "on " + name(), known)
                .and("To create it: mqsh queue create " + Words.shellWord(queue));
    }
}
