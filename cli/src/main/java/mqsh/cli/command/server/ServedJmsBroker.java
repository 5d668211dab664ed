package mqsh.cli.command.server;

import java.net.BindException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.support.Environment;
import mqsh.cli.throwaway.JmsServer;
import mqsh.cli.throwaway.JmsVendor;

/** ActiveMQ or Artemis. */
final class ServedJmsBroker implements ServedBroker {
    private final JmsServer server;
    private final JmsServer.Settings settings;
    private final BrokerUrl broker;
    private final BrokerUrl stomp;
    private final BrokerUrl api;

    ServedJmsBroker(JmsVendor vendor, JmsServer.Settings settings) {
        this.server = vendor.newServer();
        this.settings = settings;
        JmsServer.Ports ports = start(server, settings);
        this.broker = url(vendor.scheme(), ports.jms(), "");
        this.stomp = url("stomp", ports.stomp(), "");
        this.api = url("http", ports.http(), "/api/jolokia");
    }

    private static JmsServer.Ports start(JmsServer server, JmsServer.Settings settings) {
        try {
            return server.start(settings);
        } catch (Exception | LinkageError e) {
            server.close();
            Failure failure = new UnexpectedException("the broker did not start: " + Causes.reason(e), e);
            JmsServer.Ports ports = settings.ports();
            throw Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                            .anyMatch(BindException.class::isInstance)
                    ? failure.and("It was to listen on " + settings.host().getHostAddress() + " with --jms-port "
                            + ports.jms() + " --stomp-port " + ports.stomp() + " --http-port " + ports.http()
                            + "; port 0 is a free one")
                    : failure;
        }
    }

    private BrokerUrl url(String scheme, int port, String path) {
        String host = settings.host().isAnyLocalAddress()
                ? "127.0.0.1"
                : settings.host().getHostAddress();
        return new BrokerUrl(
                scheme,
                settings.user(),
                settings.password(),
                List.of(new BrokerUrl.Host(host.contains(":") ? "[" + host + "]" : host, port)),
                path,
                Map.of());
    }

    @Override
    public Map<String, String> urls() {
        Map<String, String> urls = new LinkedHashMap<>();
        for (BrokerUrl url : List.of(broker, stomp, api)) {
            urls.put(
                    url.scheme(),
                    url.withLogin(settings.demandsLogin() ? settings.user() : null, null)
                            .toString());
        }
        return urls;
    }

    @Override
    public Environment addVariablesTo(Environment environment) {
        return SpringBoot.forJms(environment, broker)
                .with("MQSH_URL", withPassword(broker))
                .with("MQSH_API", withPassword(api))
                .with("STOMP_URL", withPassword(stomp));
    }

    private String withPassword(BrokerUrl url) {
        return url.scheme() + "://" + BrokerUrl.encode(settings.user()) + ":" + BrokerUrl.encode(settings.password())
                + "@" + url.host() + url.path();
    }

    @Override
    public void close() {
        server.close();
    }
}
