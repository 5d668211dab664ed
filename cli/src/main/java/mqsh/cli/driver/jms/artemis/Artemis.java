package mqsh.cli.driver.jms.artemis;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.Unreachable;
import mqsh.cli.driver.jms.Backlog;
import mqsh.cli.driver.jms.BrowsedBacklog;
import mqsh.cli.driver.jms.ConnectionPool;
import mqsh.cli.driver.jms.Dialect;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.Environment;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import org.apache.activemq.artemis.api.core.ActiveMQDuplicateIdException;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.jms.ActiveMQJMSConstants;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.apache.activemq.artemis.utils.SelectorTranslator;
import org.jspecify.annotations.Nullable;

/** ActiveMQ Artemis. */
final class Artemis implements Vendor {
    private final ArtemisEndpoint endpoint;
    private final Dialect dialect = new ArtemisDialect();

    Artemis(Target target, Environment environment) {
        this.endpoint = new ArtemisEndpoint(target, environment);
    }

    static ClientSession core(Session session) throws JMSException {
        return Lease.unwrap(session, ActiveMQSession.class).getCoreSession();
    }

    @Override
    public BrokerUrl url() {
        return endpoint.url();
    }

    @Override
    public ConnectionFactory factory(boolean prefetching) {
        return endpoint.factory(prefetching);
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public List<Object> capabilities(ConnectionPool pool) {
        return List.of(new ArtemisQueues(this, pool), new ArtemisAddresses(this, pool), new ArtemisDeaths());
    }

    @Override
    public Outlet queueToSend(Lease lease, String queue, PublishRequest request) throws Exception {
        return new QueueFacts(this, lease, queue, request.create()).outlet(request);
    }

    @Override
    public Queue queueToRead(Lease lease, ReadRequest request) throws Exception {
        return new QueueFacts(
                        this, lease, request.from().name(), request.options().has(DriverOption.CREATE))
                .toRead(request);
    }

    @Override
    public Backlog backlog(Lease lease, Queue queue, ReadRequest request, @Nullable String selector) {
        return new ArtemisBacklog(new Management(this, lease), new BrowsedBacklog(lease, queue, selector), request);
    }

    @Override
    public String asStored(String selector) {
        return SelectorTranslator.convertToActiveMQFilterString(selector);
    }

    @Override
    public boolean listsNoLocal() {
        return true;
    }

    @Override
    public OptionalInt individualAcknowledgement() {
        return OptionalInt.of(ActiveMQJMSConstants.INDIVIDUAL_ACKNOWLEDGE);
    }

    @Override
    public Optional<Failure> explain(Throwable cause) {
        if (!(cause instanceof ActiveMQException core)) {
            return Optional.empty();
        }
        return switch (core.getType()) {
            case NOT_CONNECTED -> Optional.of(Unreachable.because(name(), redial().orElse(core)));
            case CONNECTION_TIMEDOUT, DISCONNECTED, UNBLOCKED, OBJECT_CLOSED, TRANSACTION_OUTCOME_UNKNOWN ->
                Optional.of(Unreachable.because(name(), core));
            case QUEUE_DOES_NOT_EXIST ->
                Optional.of(new Failure(ExitCode.NOT_FOUND, name() + " refused: " + core.getMessage(), core));
            case DUPLICATE_ID_REJECTED ->
                Optional.of(new Failure(
                        ExitCode.REFUSED,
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
    public Optional<Exception> redial() {
        return endpoint.redial();
    }
}
