package mqsh.cli.driver.jms.artemis;

import jakarta.jms.ConnectionFactory;
import java.time.Duration;
import java.util.Optional;
import mqsh.cli.driver.artemis.ArtemisDeaths;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import org.apache.activemq.artemis.api.core.ActiveMQDuplicateIdException;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** Connects with Artemis's client, and explains its errors. */
record ArtemisConnector(ArtemisEndpoint endpoint) implements Connector {
    /**
     * The client would give up after 30 s, whatever the user allows. The lease or the publisher limits the wait
     * instead.
     */
    private static final Duration CALL_TIMEOUT = Duration.ofDays(1);

    @Override
    public BrokerUrl url() {
        return endpoint.url();
    }

    @Override
    public ConnectionFactory factory() {
        ActiveMQConnectionFactory factory = (ActiveMQConnectionFactory) endpoint.factory();
        factory.setCallTimeout(CALL_TIMEOUT.toMillis());
        factory.getServerLocator().addIncomingInterceptor(new HiddenExpiry());
        return factory;
    }

    @Override
    public Optional<Failure> explain(Throwable cause) {
        if (!(cause instanceof ActiveMQException core)) {
            return Optional.empty();
        }
        return switch (core.getType()) {
            case NOT_CONNECTED -> Optional.of(new CannotConnectException(name(), probe().orElse(core)));
            case CONNECTION_TIMEDOUT, DISCONNECTED, UNBLOCKED, OBJECT_CLOSED, TRANSACTION_OUTCOME_UNKNOWN ->
                Optional.of(new CannotConnectException(name(), core));
            case QUEUE_DOES_NOT_EXIST ->
                Optional.of(new NotFoundException(name() + " refused: " + core.getMessage(), core));
            case DUPLICATE_ID_REJECTED ->
                Optional.of(new RefusedException(
                        name() + " has seen a message with the same " + ArtemisDeaths.DUPLICATE_ID
                                + " header before. To send it all the same, remove that header, as dead-letters retry does",
                        core));
            default -> Optional.empty();
        };
    }

    @Override
    public boolean isRollback(Throwable cause) {
        return cause instanceof ActiveMQDuplicateIdException;
    }

    @Override
    public Optional<Exception> probe() {
        return endpoint.probe();
    }
}
