package mqsh.cli.command.server;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeSet;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import mqsh.server.BrokerBuilder;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.server.StartException;
import org.jspecify.annotations.Nullable;

/** mqsh's own broker, whose administrator is {@code user} or else guest. */
record ServedEmbeddedBroker(EmbeddedBroker broker, @Nullable String user) implements ServedBroker {
    static ServedEmbeddedBroker start(BrokerBuilder builder, @Nullable String user) {
        try {
            return new ServedEmbeddedBroker(builder.start(), user);
        } catch (StartException e) {
            // Without a cause, it is the settings that do not fit together.
            String message = String.valueOf(e.getMessage());
            throw e.getCause() == null ? new UsageException(message, e) : new UnexpectedException(message, e);
        }
    }

    @Override
    public Map<String, String> urls() {
        Map<String, String> urls = new LinkedHashMap<>();
        new TreeSet<>(broker.ports().keySet())
                .forEach(protocol -> urls.put(
                        protocol.scheme(),
                        BrokerUrl.parse(broker.address(protocol))
                                .withLogin(user, null)
                                .toString()));
        return urls;
    }

    @Override
    public Environment addVariablesTo(Environment environment) {
        boolean ownVhosts = broker.call(node -> node.virtualHosts().size() > 1);
        return SpringBoot.forRabbitMq(environment, BrokerUrl.parse(broker.amqpUrl()), ownVhosts)
                .with("MQSH_URL", broker.amqpUrl())
                .with("MQSH_API", broker.apiUrl())
                .with("AMQP_URL", broker.amqpUrl())
                .with("STOMP_URL", broker.url(Protocol.STOMP))
                .with("MQTT_URL", broker.url(Protocol.MQTT));
    }

    @Override
    public String readyNotice() {
        return ServedBroker.super.readyNotice() + " To see queues and traffic, open " + broker.address(Protocol.HTTP)
                + " in a browser.";
    }

    @Override
    public void close() {
        broker.close();
    }
}
