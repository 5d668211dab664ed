package mqsh.cli.driver.jms.activemq;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import mqsh.cli.driver.ActiveMqNames;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.Unreachable;
import mqsh.cli.driver.activemq.Jolokia;
import mqsh.cli.driver.jms.Backlog;
import mqsh.cli.driver.jms.ConnectionPool;
import mqsh.cli.driver.jms.Dialect;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.driver.jms.Vendor;
import mqsh.cli.support.Environment;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQMessageConsumer;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.ConnectionClosedException;
import org.apache.activemq.ConnectionFailedException;
import org.apache.activemq.MaxFrameSizeExceededException;
import org.apache.activemq.command.RemoveInfo;
import org.jspecify.annotations.Nullable;
import org.messaginghub.pooled.jms.JmsPoolMessageConsumer;

/** ActiveMQ Classic. */
final class ActiveMq implements Vendor {
    private final OpenWire openWire;
    private final WebConsole jolokia;
    private final Dialect dialect = new ActiveMqDialect();

    ActiveMq(Target target, Environment environment) {
        this.openWire = new OpenWire(target, environment);
        this.jolokia = new WebConsole(openWire.url(), new Jolokia(openWire.url(), target, environment));
    }

    @Override
    public BrokerUrl url() {
        return openWire.url();
    }

    @Override
    public ConnectionFactory factory(boolean prefetching) {
        return openWire.factory(prefetching);
    }

    @Override
    public Optional<Exception> redial() {
        return openWire.redial();
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public List<Object> capabilities(ConnectionPool pool) {
        return List.of(
                new ActiveMqQueues(this, pool, jolokia), new ActiveMqTopics(pool, jolokia), new ActiveMqDeaths());
    }

    @Override
    public Outlet queueToSend(Lease lease, String queue, PublishRequest request) throws JMSException {
        ActiveMqNames.requireOneQueue(queue);
        if (!request.create()) {
            requireQueue(lease, queue);
        }
        return Outlet.of(dialect.queue(lease.session(), queue));
    }

    @Override
    public Queue queueToRead(Lease lease, ReadRequest request) throws JMSException {
        String queue = request.from().name();
        ActiveMqNames.requireOneQueue(queue);
        if (!request.options().has(DriverOption.CREATE)) {
            requireQueue(lease, queue);
        }
        return dialect.queue(lease.session(), queue);
    }

    private void requireQueue(Lease lease, String queue) throws JMSException {
        Collection<String> known = Advisories.queuesUpTo(lease, queue).orElse(null);
        if (known == null && Advisories.isTemporary(queue)) {
            return;
        }
        if (known == null) {
            try {
                known = Json.texts(jolokia.on(lease).destinations("Queue", "Name"), "Name");
            } catch (Failure failure) {
                throw Failure.refused("cannot tell whether queue '" + queue + "' exists on " + name()
                                + ", which would create it: the broker sends no advisories, and "
                                + failure.getMessage())
                        .and("To go ahead, add --create");
            }
        }
        if (!known.contains(queue)) {
            throw missingQueue(queue, known);
        }
    }

    @Override
    public Backlog backlog(Lease lease, Queue queue, ReadRequest request, @Nullable String selector)
            throws JMSException {
        return new ActiveMqBacklog(lease, jolokia, queue, request, selector);
    }

    @Override
    public OptionalInt individualAcknowledgement() {
        return OptionalInt.of(ActiveMQSession.INDIVIDUAL_ACKNOWLEDGE);
    }

    /**
     * The client's own close names the last message that was handed out, and the broker counts a failed delivery for all
     * up to it: seven filtered reads would make the application's consumer dead-letter them. Nor does it wait for an answer.
     */
    @Override
    public void release(Lease lease, MessageConsumer consumer) throws JMSException {
        ActiveMQMessageConsumer own =
                (ActiveMQMessageConsumer) ((JmsPoolMessageConsumer) consumer).getMessageConsumer();
        RemoveInfo removal = new RemoveInfo(own.getConsumerId());
        removal.setLastDeliveredSequenceId(RemoveInfo.LAST_DELIVERED_UNSET);
        own.dispose();
        lease.connection(ActiveMQConnection.class).syncSendPacket(removal);
    }

    @Override
    public Optional<Failure> explain(Throwable cause) {
        if (cause instanceof IllegalArgumentException
                && String.valueOf(cause.getMessage()).startsWith("Invalid connect parameters")) {
            return Optional.of(OpenWire.notTaken(cause));
        }
        if (cause instanceof MaxFrameSizeExceededException) {
            return Optional.of(new Failure(
                    ExitCode.REFUSED,
                    "a message is too large for " + name() + " (" + cause.getMessage()
                            + "). Raise wireFormat.maxFrameSize on its connector",
                    cause));
        }
        return cause instanceof ConnectionClosedException || cause instanceof ConnectionFailedException
                ? Optional.of(Unreachable.because(
                        name(), redial().<Throwable>map(found -> found).orElse(cause)))
                : Optional.empty();
    }
}
