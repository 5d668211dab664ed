package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.HostOrder;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.jms.Lease;
import mqsh.cli.driver.management.HttpEndpoint;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Failure;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.command.BrokerInfo;
import org.jspecify.annotations.Nullable;

/** The broker's MBeans, over HTTP. */
final class Jolokia {
    static final String[] QUEUE_ATTRIBUTES = {
        "Name", "QueueSize", "InFlightCount", "ConsumerCount", "EnqueueCount", "DequeueCount", "Paused"
    };

    private static final String USUAL_PATH = "/api/jolokia";
    /** A firewall that drops what is sent to the usual port must not hold up every read. */
    private static final Duration GUESSING = Duration.ofSeconds(2);

    private static final Duration LEFT_ALONE = Duration.ofSeconds(10);

    private final BrokerUrl broker;
    private final Target target;
    private final Environment environment;
    private final Map<String, Beans> found = new HashMap<>();
    private @Nullable Failure unreachable;
    private Deadline retry = Deadline.after(Duration.ZERO);

    Jolokia(BrokerUrl broker, Target target, Environment environment) {
        this.broker = broker;
        this.target = target;
        this.environment = environment;
    }

    /** The MBeans of the very broker that this connection leads to. Another on the same host may have the same name. */
    synchronized Beans on(Lease lease) throws JMSException {
        ActiveMQConnection connection = lease.connection(ActiveMQConnection.class);
        BrokerInfo info = connection.getBrokerInfo();
        if (info == null) {
            Advisories.brokerTime(lease); // It arrives unasked, some time after the login.
            info = requireNonNull(connection.getBrokerInfo());
        }
        String id = info.getBrokerId().getValue();
        Beans beans = found.get(id);
        if (beans == null) {
            if (unreachable != null && !retry.passed()) {
                throw unreachable;
            }
            try {
                beans = locate(connection, info);
            } catch (Failure failure) {
                unreachable = failure;
                retry = Deadline.after(LEFT_ALONE);
                throw failure;
            }
            found.put(id, beans);
        }
        return beans;
    }

    /** Each broker has a Jolokia of its own, so of several hosts exactly one will do, and no request may fail over. */
    private Beans locate(ActiveMQConnection connection, BrokerInfo info) {
        BrokerUrl api = address(connection);
        Failure last = null;
        for (BrokerUrl.Host host : api.hosts()) {
            try {
                return verified(api.at(host), info);
            } catch (Failure failure) {
                last = failure;
            }
        }
        throw last == null ? Failure.usage("Jolokia's URL must begin with http:// or https://. Check --api") : last;
    }

    private Beans verified(BrokerUrl api, BrokerInfo info) {
        Beans beans = new Beans(
                new HttpEndpoint(api, target, environment, new HostOrder()),
                "org.apache.activemq:type=Broker,brokerName=" + Beans.namePart(info.getBrokerName()));
        ObjectNode request = Beans.reading(beans.broker(), "BrokerId", "StatisticsEnabled");
        JsonNode answer = beans.ask(request, target.api() == null ? GUESSING : null);
        if (!answer.path("BrokerId").asText().equals(info.getBrokerId().getValue())) {
            throw Failure.refused("Jolokia at " + beans.http().url() + " does not manage the broker at " + broker
                    + ". Name that broker's own with --api");
        }
        if (!answer.path("StatisticsEnabled").asBoolean()) {
            throw Failure.refused("the broker at " + broker
                    + " keeps no statistics, so Jolokia shows every queue as empty. Set its enableStatistics to true");
        }
        return beans;
    }

    private BrokerUrl address(ActiveMQConnection connection) {
        BrokerUrl api = target.api();
        if (api == null) {
            // Of several hosts, the one that answered.
            String host = broker.hosts().size() == 1
                    ? broker.host().name()
                    : connection.getTransport().getRemoteAddress().replaceAll("^.*/|:\\d+(@\\d+)?$", "");
            boolean secure = broker.scheme().endsWith("ssl") || broker.path().contains("ssl://");
            api = new BrokerUrl(
                    secure ? "https" : "http",
                    null,
                    null,
                    List.of(new BrokerUrl.Host(host, secure ? 8443 : 8161)),
                    "",
                    Map.of());
        }
        BrokerUrl login = api.user() == null ? broker : api;
        String path = api.path().replaceAll("/+$", "");
        return new BrokerUrl(
                api.scheme(),
                login.user(),
                login.password(),
                api.hosts(),
                path.isEmpty() ? USUAL_PATH : path,
                Map.of());
    }
}
