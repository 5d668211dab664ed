package mqsh.cli.driver.activemq;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.HttpEndpoint;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;

/**
 * Finds the MBeans of the exact broker that a connection leads to. Another broker on that host may have the same name.
 */
public final class Jolokia {
    private static final String USUAL_PATH = "/api/jolokia";
    private static final String BROKERS = "org.apache.activemq:type=Broker,brokerName=";

    /** A firewall that drops what is sent to the usual port must not hold up every read. */
    private static final Duration GUESSING = Duration.ofSeconds(2);

    private static final Duration LEFT_ALONE = Duration.ofSeconds(10);

    private final BrokerUrl broker;
    private final Target target;
    private final Environment environment;
    private final Map<String, JolokiaBeans> found = new HashMap<>();
    private @Nullable Failure unreachable;
    private Deadline retry = Deadline.after(Duration.ZERO);

    /** @param broker gives the login, unless the target's API has one */
    public Jolokia(BrokerUrl broker, Target target, Environment environment) {
        this.broker = broker;
        this.target = target;
        this.environment = environment;
    }

    /**
     * The MBeans of the broker with this name and id, which OpenWire reports. {@code host} is the one that answered.
     */
    public JolokiaBeans ofBroker(String host, String name, String id) {
        return remembered(id, host, http -> {
            JolokiaBeans beans = new JolokiaBeans(http, BROKERS + JolokiaBeans.namePart(name));
            return beans.ask(JolokiaBeans.reading(beans.broker(), "BrokerId"), maxWait())
                            .path("BrokerId")
                            .asText()
                            .equals(id)
                    ? Optional.of(beans)
                    : Optional.empty();
        });
    }

    /**
     * The MBeans of the broker that has a connection with this client id, which STOMP reports as its {@code session}.
     */
    public JolokiaBeans ofConnection(String host, String clientId) {
        return remembered(
                clientId, host, http -> search(http, "connectionName=" + JolokiaBeans.namePart(clientId) + ",*"));
    }

    /** The MBeans of the broker that has this queue, for a client without a connection. Empty if no broker has it. */
    public Optional<JolokiaBeans> ofQueue(String host, String queue) {
        return search(
                new HttpEndpoint(address(host), target, environment, new HostOrder()),
                "destinationType=Queue,destinationName=" + JolokiaBeans.namePart(queue));
    }

    private Optional<JolokiaBeans> search(HttpEndpoint http, String pattern) {
        ObjectNode search = Json.object().put("type", "search").put("mbean", BROKERS + "*," + pattern);
        Matcher name = Pattern.compile("brokerName=([^,]+)")
                .matcher(new JolokiaBeans(http, "")
                        .ask(search, maxWait())
                        .path(0)
                        .asText());
        return name.find() ? Optional.of(new JolokiaBeans(http, BROKERS + name.group(1))) : Optional.empty();
    }

    private synchronized JolokiaBeans remembered(
            String key, String host, Function<HttpEndpoint, Optional<JolokiaBeans>> lookUp) {
        JolokiaBeans beans = found.get(key);
        if (beans == null) {
            if (unreachable != null && !retry.passed()) {
                throw unreachable;
            }
            try {
                beans = locate(address(host), lookUp);
            } catch (Failure failure) {
                unreachable = failure;
                retry = Deadline.after(LEFT_ALONE);
                throw failure;
            }
            found.put(key, beans);
        }
        return beans;
    }

    /**
     * Tries each host by itself, without failover: each broker has its own Jolokia, so only one of the hosts is right.
     */
    private JolokiaBeans locate(BrokerUrl api, Function<HttpEndpoint, Optional<JolokiaBeans>> lookUp) {
        Failure last = null;
        for (BrokerUrl.Host host : api.hosts()) {
            try {
                HttpEndpoint http = new HttpEndpoint(api.at(host), target, environment, new HostOrder());
                return counting(lookUp.apply(http)
                        .orElseThrow(() -> new RefusedException("Jolokia at " + http.url()
                                + " does not manage the broker at " + broker + ". Name that broker's own with --api")));
            } catch (Failure failure) {
                last = failure;
            }
        }
        throw last == null
                ? new UsageException("Jolokia's URL must begin with http:// or https://. Check --api")
                : last;
    }

    private JolokiaBeans counting(JolokiaBeans beans) {
        if (!beans.ask(JolokiaBeans.reading(beans.broker(), "StatisticsEnabled"), maxWait())
                .path("StatisticsEnabled")
                .asBoolean()) {
            throw new RefusedException("the broker at " + broker
                    + " keeps no statistics, so Jolokia shows every queue as empty. Set its enableStatistics to true");
        }
        return beans;
    }

    private @Nullable Duration maxWait() {
        return target.api() == null ? GUESSING : null;
    }

    private BrokerUrl address(String host) {
        BrokerUrl api = target.api();
        if (api == null) {
            boolean secure = broker.scheme().matches(".*ssl|wss|.*https")
                    || broker.path().contains("ssl://");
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
