package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSException;
import java.util.Optional;
import java.util.function.Function;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.activemq.Jolokia;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.error.Failure;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.BrokerInfo;

/** The way from an OpenWire connection to its broker's MBeans. */
record WebConsole(BrokerUrl broker, Jolokia jolokia) {
    static BrokerInfo infoOf(Lease lease) throws JMSException {
        ActiveMQConnection connection = lease.connection(ActiveMQConnection.class);
        BrokerInfo info = connection.getBrokerInfo();
        if (info == null) {
            Advisories.brokerTime(lease); // It arrives unasked, some time after the login.
            info = requireNonNull(connection.getBrokerInfo());
        }
        return info;
    }

    JolokiaBeans on(Lease lease) throws JMSException {
        ActiveMQConnection connection = lease.connection(ActiveMQConnection.class);
        BrokerInfo info = infoOf(lease);
        String host = broker.hosts().size() == 1
                ? broker.host().name()
                : connection.getTransport().getRemoteAddress().replaceAll("^.*/|:\\d+(@\\d+)?$", "");
        return jolokia.ofBroker(host, info.getBrokerName(), info.getBrokerId().getValue());
    }

    /** Empty also where Jolokia cannot be asked. */
    <T> Optional<T> ask(Lease lease, Function<JolokiaBeans, Optional<T>> question) throws JMSException {
        try {
            return question.apply(on(lease));
        } catch (Failure withoutJolokia) {
            lease.requireConnected();
            return Optional.empty();
        } finally {
            lease.madeHeadway();
        }
    }
}
