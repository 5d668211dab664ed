package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSException;
import java.util.Optional;
import java.util.function.Function;
import mqsh.cli.driver.activemq.Jolokia;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Failure;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.BrokerInfo;

/** Finds the MBeans of the broker to which an OpenWire connection leads. */
record JolokiaAccess(BrokerUrl broker, Jolokia jolokia) {
    static BrokerInfo infoOf(Lease lease) throws JMSException {
        ActiveMQConnection connection = lease.connection(ActiveMQConnection.class);
        BrokerInfo info = connection.getBrokerInfo();
        if (info == null) {
            Advisories.brokerTime(lease); // The broker sends it some time after the login.
            info = requireNonNull(connection.getBrokerInfo());
        }
        return info;
    }

    JolokiaBeans beans(Lease lease) throws JMSException {
        ActiveMQConnection connection = lease.connection(ActiveMQConnection.class);
        BrokerInfo info = infoOf(lease);
        String host = broker.hosts().size() == 1
                ? broker.host().name()
                : connection.getTransport().getRemoteAddress().replaceAll("^.*/|:\\d+(@\\d+)?$", "");
        return jolokia.ofBroker(host, info.getBrokerName(), info.getBrokerId().getValue());
    }

    /** Returns the answer, or empty if Jolokia cannot be asked. */
    <T> Optional<T> ask(Lease lease, Function<JolokiaBeans, Optional<T>> question) throws JMSException {
        try {
            return question.apply(beans(lease));
        } catch (Failure withoutJolokia) {
            lease.requireConnected();
            return Optional.empty();
        } finally {
            lease.madeProgress();
        }
    }
}
