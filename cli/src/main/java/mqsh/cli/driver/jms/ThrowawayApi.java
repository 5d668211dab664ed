package mqsh.cli.driver.jms;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.admin.ThrowawayFaults;
import mqsh.cli.driver.http.HttpEndpoint;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Environment;

/**
 * Injects faults into a broker that {@code serve --broker} runs. Such a broker's name holds the port of its HTTP API.
 */
public record ThrowawayApi(
        ConnectionPool pool, ConnectionPool.Work<String> brokerName, Target target, Environment environment)
        implements ThrowawayFaults {
    @Override
    public boolean dropConnections() {
        Matcher name = Pattern.compile(NAME_PREFIX + "(\\d{1,5})").matcher(pool.use(brokerName));
        if (!name.matches()) {
            return false;
        }
        BrokerUrl broker = pool.use(lease -> lease.connector().url());
        BrokerUrl given = target.api();
        BrokerUrl login = given == null || given.user() == null ? broker : given;
        BrokerUrl api = given != null
                ? given
                : BrokerUrl.parse("http://" + broker.host().name() + ":" + name.group(1));
        // Otherwise the next command could borrow a connection that has not yet noticed that it was dropped.
        pool.closeIdle();
        int status = new HttpEndpoint(
                        api.withLogin(login.user(), login.password()), target, environment, new HostOrder())
                .send(
                        "the API at " + api,
                        new HttpEndpoint.Request("POST", DROP_PATH, Map.of(), null, HttpEndpoint.Effect.ONCE),
                        null)
                .status();
        if (status != 204) {
            throw new RefusedException(
                    "the API at " + api + " dropped no connection (HTTP " + status + "). Check --api");
        }
        return true;
    }
}
